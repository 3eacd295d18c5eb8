//! Telling the page how far some work has come.

use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

#[wasm_bindgen]
extern "C" {
    /// Gets how much of a run is done, from 0 to 1, or how far a search has come.
    #[wasm_bindgen(typescript_type = "(progress: number | Search) => void")]
    pub type ProgressCallback;

    #[wasm_bindgen(method)]
    fn call(this: &ProgressCallback, receiver: JsValue, progress: JsValue);
}

impl ProgressCallback {
    pub fn report(&self, progress: impl Into<JsValue>) {
        self.call(JsValue::NULL, progress.into());
    }
}
