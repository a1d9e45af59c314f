extends RefCounted
## How each level of awareness is shown.

const NAMES: Array[String] = ["Calm", "Curious", "Alert", "Hostile"]
const COLORS: Array[Color] = [Color.WHITE, Color("ffdd44"), Color("ff9422"), Color("ff3b30")]
