//! The attribute that declares the methods of Flank's Godot classes.

use proc_macro::TokenStream;
use quote::{ToTokens, quote};
use syn::{FnArg, ImplItem, ImplItemFn, ItemImpl, ReturnType, Stmt, Type, parse_quote};

/// The callbacks that Godot runs on a worker thread, for a node in a thread group.
const CALLBACKS: [&str; 3] = ["on_notification", "process", "physics_process"];

/// Stands for gdext's `godot_api`. It also begins each method with a check that refuses a call from the wrong thread.
#[proc_macro_attribute]
pub fn flank_api(options: TokenStream, block: TokenStream) -> TokenStream {
    let mut block = syn::parse_macro_input!(block as ItemImpl);
    for item in &mut block.items {
        if let ImplItem::Fn(method) = item
            && let Some(check) = thread_check(method)
        {
            method.block.stmts.insert(0, check);
        }
    }
    let options = syn::parse::<syn::Ident>(options)
        .ok()
        .map(|option| quote!((#option)));
    quote!(#[::godot::prelude::godot_api #options] #block).into()
}

/// `None` for a function that scripts cannot call, or that has no object.
fn thread_check(method: &ImplItemFn) -> Option<Stmt> {
    let name = method.sig.ident.to_string();
    let func = method
        .attrs
        .iter()
        .find(|attr| attr.path().is_ident("func"));
    if func.is_none() && !CALLBACKS.contains(&name.as_str()) {
        return None;
    }
    let object = match method.sig.inputs.first()? {
        FnArg::Receiver(receiver) => {
            let this = receiver.self_token;
            quote!(::godot::obj::WithBaseField::to_gd(&*#this))
        }
        FnArg::Typed(first) => {
            let options = func?.to_token_stream().to_string();
            let syn::Pat::Ident(this) = &*first.pat else {
                return None;
            };
            let this = options.contains("gd_self").then_some(&this.ident)?;
            quote!(#this.clone())
        }
    };
    let returns = |wanted: &str| match &method.sig.output {
        ReturnType::Type(_, output) => matches!(&**output, Type::Path(output)
            if output.path.segments.last().is_some_and(|last| last.ident == wanted)),
        ReturnType::Default => false,
    };
    let answer = if returns("Error") {
        quote!(::godot::global::Error::ERR_UNAVAILABLE)
    } else if returns("StringName") && !name.starts_with("get_") {
        quote!(crate::threads::WRONG_THREAD.into())
    } else if returns("Gd") {
        quote!(::godot::obj::NewGd::new_gd())
    } else {
        quote!(::std::default::Default::default())
    };
    // The other notifications come on the main thread, or while the node is still being made.
    let is_frame = match method.sig.inputs.get(1) {
        Some(FnArg::Typed(what)) if name == "on_notification" => {
            let what = &what.pat;
            quote!(crate::threads::is_frame(#what.into()) &&)
        }
        _ => quote!(),
    };
    Some(parse_quote! {
        if #is_frame !::godot::init::is_main_thread() && crate::threads::refuses(#object.upcast(), #name) {
            return #answer;
        }
    })
}
