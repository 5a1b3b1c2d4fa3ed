//! [`gridply::Playground`], for JavaScript.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// The worker supplies it, since all that a panic leaves otherwise is "unreachable".
    #[wasm_bindgen(js_name = notePanic)]
    fn note_panic(message: &str);
}

#[wasm_bindgen]
pub struct Playground(gridply::Playground);

#[wasm_bindgen]
impl Playground {
    pub fn start() -> Self {
        std::panic::set_hook(Box::new(|panic| note_panic(&panic.to_string())));
        Self(gridply::Playground::default())
    }

    /// A refusal is thrown, as a string.
    pub fn ask(&mut self, route: &str, request: &[u8]) -> Result<String, String> {
        self.0.ask(route, request)
    }
}
