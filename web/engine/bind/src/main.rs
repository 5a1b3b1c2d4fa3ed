//! Usage: `gridply-bind MODULE.wasm FOLDER`. Writes `engine.js` and `engine_bg.wasm` there.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: gridply-bind MODULE.wasm FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("engine").web(true)?;
    Ok(bindgen.remove_name_section(true).omit_default_module_path(true).generate(folder)?)
}
