//! The attribute that declares the methods of Flank's Godot classes.

use proc_macro::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::{
    Expr, FnArg, Ident, ImplItem, ImplItemFn, ItemImpl, Pat, ReturnType, Signature, Stmt, Type,
    parse_quote,
};

/// The callbacks that Godot runs on a worker thread, for a node in a thread group.
const CALLBACKS: [&str; 3] = ["on_notification", "process", "physics_process"];

/// Stands for gdext's `godot_api`. It also begins each method with a check that refuses a call from the wrong thread.
///
/// It takes `secondary`, as gdext's does, or the class's base. A `Resource` can be used on any thread, and gets no checks.
#[proc_macro_attribute]
pub fn flank_api(option: TokenStream, block: TokenStream) -> TokenStream {
    let mut block = syn::parse_macro_input!(block as ItemImpl);
    let option = syn::parse::<Ident>(option).ok();
    let is = |word: &str| option.as_ref().is_some_and(|option| option == word);
    let mut wrappers = Vec::new();
    let mut wrapped = Vec::new();
    for item in &mut block.items {
        let ImplItem::Fn(method) = item else { continue };
        if let Some(twin) = expand_accessor(method) {
            wrappers.push(twin.sig.ident.clone());
            wrapped.push(twin);
        }
        if is("Resource") {
            continue;
        }
        if let Some(wrapper) = wrap(method) {
            wrapped.push(method.clone());
            wrappers.push(method.sig.ident.clone());
            *method = wrapper;
        } else if let Some(check) = check_in_body(method) {
            method.block.stmts.insert(0, check);
        }
    }
    let class = &block.self_ty;
    // gdext finds the accessors of a property in this list, under their names in Rust.
    let list = format_ident!("__godot_{}_Funcs", class.to_token_stream().to_string());
    let accessors = (!is("secondary") && !wrappers.is_empty()).then(|| {
        let names = wrappers.iter().map(Ident::to_string);
        quote! {
            #[allow(non_upper_case_globals, dead_code)]
            impl #list { #(const #wrappers: &str = #names;)* }
        }
    });
    let methods = (!wrapped.is_empty()).then(|| quote!(impl #class { #(#wrapped)* }));
    let secondary = is("secondary").then(|| quote!((secondary)));
    quote!(#[::godot::prelude::godot_api #secondary] #block #methods #accessors).into()
}

/// Makes a plain `#[func]` an ordinary method, and returns the one that scripts call in its place.
///
/// That checks the thread before it borrows the object. A borrow by another thread could make the main one's fail.
fn wrap(method: &mut ImplItemFn) -> Option<ImplItemFn> {
    let is_func = |attribute: &syn::Attribute| attribute.meta == parse_quote!(func);
    let place = method.attrs.iter().position(is_func)?;
    let bind = match method.sig.receiver()?.mutability {
        Some(_) => quote!(bind_mut),
        None => quote!(bind),
    };
    method.attrs.remove(place);
    let mut parameters = Vec::new();
    let mut arguments = Vec::new();
    for input in &mut method.sig.inputs {
        if let FnArg::Typed(input) = input
            && let Pat::Ident(pattern) = &*input.pat
        {
            let attributes = std::mem::take(&mut input.attrs);
            let name = &pattern.ident;
            let kind = &input.ty;
            parameters.push(quote!(#(#attributes)* #name: #kind));
            arguments.push(name.clone());
        }
    }
    let name = &method.sig.ident;
    let output = &method.sig.output;
    let attributes = &method.attrs;
    let wrapper = format_ident!("checked_{name}");
    let check = check(&method.sig, parse_quote!(this.clone()), parse_quote!(true));
    Some(parse_quote! {
        #(#attributes)*
        #[func(gd_self, rename = #name)]
        fn #wrapper(this: ::godot::obj::Gd<Self>, #(#parameters),*) #output {
            #check
            #[allow(unused_mut)]
            let mut this = this;
            this.#bind().#name(#(#arguments),*)
        }
    })
}

/// Makes an `#[accessor]`, which is a getter or a setter that is given its object unborrowed, a `#[func]`.
///
/// gdext checks a property's type against an ordinary method of the accessor's name, so this returns one.
fn expand_accessor(method: &mut ImplItemFn) -> Option<ImplItemFn> {
    let place =
        (method.attrs.iter()).position(|attribute| attribute.path().is_ident("accessor"))?;
    let name = method.sig.ident.clone();
    let wrapper = format_ident!("checked_{name}");
    method.attrs[place] = parse_quote!(#[func(gd_self, rename = #name)]);
    method.sig.ident = wrapper.clone();
    let output = &method.sig.output;
    Some(match method.sig.inputs.get(1) {
        Some(FnArg::Typed(value)) => {
            let kind = &value.ty;
            parse_quote!(fn #name(&mut self, value: #kind) {
                let this = self.to_gd();
                let _unbound = self.base_mut();
                Self::#wrapper(this, value);
            })
        }
        _ => parse_quote!(fn #name(&self) #output { Self::#wrapper(self.to_gd()) }),
    })
}

/// For a method that is given its object unborrowed, and for a callback.
fn check_in_body(method: &ImplItemFn) -> Option<Stmt> {
    let mut inputs = method.sig.inputs.iter();
    let takes_gd = |attribute: &syn::Attribute| {
        let options = attribute
            .meta
            .require_list()
            .map(|list| list.tokens.to_string());
        options.is_ok_and(|options| options.starts_with("gd_self"))
    };
    let object = match inputs.next()? {
        FnArg::Typed(first) if method.attrs.iter().any(takes_gd) => {
            let Pat::Ident(this) = &*first.pat else {
                return None;
            };
            let this = &this.ident;
            parse_quote!(#this.clone())
        }
        FnArg::Receiver(receiver) if CALLBACKS.iter().any(|name| method.sig.ident == name) => {
            let this = receiver.self_token;
            parse_quote!(::godot::obj::WithBaseField::to_gd(&*#this))
        }
        _ => return None,
    };
    // The other notifications come on the main thread, or while the node is still being made.
    let applies = match inputs.next() {
        Some(FnArg::Typed(what)) if method.sig.ident == "on_notification" => {
            let what = &what.pat;
            parse_quote!(crate::threads::is_frame(#what.into()))
        }
        _ => parse_quote!(true),
    };
    Some(check(&method.sig, object, applies))
}

fn check(method: &Signature, object: Expr, applies: Expr) -> Stmt {
    let name = method.ident.to_string();
    let name = name.trim_start_matches("checked_");
    let returns = |wanted: &str| match &method.output {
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
    parse_quote! {
        if crate::threads::is_elsewhere(#applies) && crate::threads::refuses(#object.upcast(), #name) {
            return #answer;
        }
    }
}
