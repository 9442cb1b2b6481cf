//! What `web/host.js` has.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(raw_module = "./host.js")]
extern "C" {
    pub fn ask(hint: &str, value: &str) -> Option<String>;
    pub fn canvas() -> JsValue;
    pub fn choose(key: &str);
    #[wasm_bindgen(catch)]
    pub async fn copy(text: &str) -> Result<(), JsValue>;
    pub fn download(name: &str, bytes: &[u8]);
    pub fn fail(message: &str);
    #[wasm_bindgen(catch, js_name = fetchBytes)]
    pub async fn fetch_bytes(name: &str) -> Result<JsValue, JsValue>;
    pub fn link(fragment: &str) -> String;
    #[wasm_bindgen(catch, js_name = measureInWorker)]
    pub async fn measure_in_worker(width: u32, height: u32, first: &[u8], second: &[u8]) -> Result<JsValue, JsValue>;
    pub fn now() -> f64;
    pub async fn pause();
    pub fn shown(title: &str);
    #[wasm_bindgen(js_name = userAgent)]
    pub fn user_agent() -> String;
    pub fn warn(message: &str);
    pub fn zone() -> String;
}
