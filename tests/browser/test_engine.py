"""The fast engine in the built page: its check at the start, and its helpers on other cores."""

from playwright.sync_api import expect

from tests.browser.driving import csv_rows, lab


def in_pythons_worker(script):
    """An init script that has Python's worker run `script` before its own."""
    return f"""globalThis.Worker = class extends Worker {{
      constructor(url, options) {{
        const [kind, code] = url.split(",");
        super(`${{kind}},${{btoa({script!r} + ";" + atob(code))}}`, options);
      }}
    }}"""


# Every recorded module subtracts where it should add.
FAULTY_BROWSER = """WebAssembly.Module = new Proxy(WebAssembly.Module, { construct(Module, [bytes]) {
  const adds = (at) => bytes[at - 1] === 0xfd && bytes[at] === 0xe4 && bytes[at + 1] === 1;
  const recorded = new TextDecoder().decode(bytes).includes("\\x04host\\x06memory");
  return new Module(recorded ? bytes.map((byte, at) => byte + adds(at)) : bytes);
} })"""


def test_a_faulty_browser_trains_on_numpy_and_says_so(open_lab):
    page = open_lab(init_script=in_pythons_worker(FAULTY_BROWSER))
    expect(page.get_by_role("status").filter(has_text="The fast engine failed its check")).to_be_visible()
    assert lab(page, "train", 3)["loss"] < 1
    rows = csv_rows(page.evaluate("lab.export('training.csv').then((file) => file.text())").encode("utf-8-sig"))
    assert [row["engine"] for row in rows[-4:]] == ["simd", "numpy", "numpy", "numpy"]
