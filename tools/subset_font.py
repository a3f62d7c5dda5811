"""Cut Lab Sans, the page's font, from Noto Sans CJK SC: `python -m tools.subset_font [FOLDER_OF_NOTO]`."""

import argparse
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from tools.sources import ROOT, files_under, package_files

FAMILY = "Lab Sans"
STYLES = {style: ROOT / "fonts" / f"LabSans-{style}.woff2" for style in ("Regular", "Bold")}
SIMPLIFIED_CHINESE = 2  # its place in Noto's collection files
LATIN_1 = {chr(code) for code in (*range(0x20, 0x7F), *range(0xA0, 0x100))}
SHARED_WITH_ENGLISH = "“”‘’…"  # only these get a narrow form: Chinese punctuation must not pass for English
COPYRIGHT_AND_LICENCE = [0, 13, 14]  # the entries of the name table that stay


def built_in_characters() -> set[str]:
    """Every visible character in the page's own text, code and examples."""
    files = [*files_under(ROOT / "web"), *package_files()]
    text = "".join(content.decode() for content in map(Path.read_bytes, files) if b"\0" not in content)
    return LATIN_1 | set(filter(str.isprintable, set(text)))


def cut(source: Path, style: str, characters: set[str]) -> TTFont:
    font = TTFont(source, fontNumber=SIMPLIFIED_CHINESE, recalcTimestamp=False)
    narrowable = {font.getBestCmap()[ord(mark)] for mark in SHARED_WITH_ENGLISH}
    for record in font["GSUB"].table.FeatureList.FeatureRecord:
        for index in record.Feature.LookupListIndex if record.FeatureTag == "pwid" else ():
            for table in font["GSUB"].table.LookupList.Lookup[index].SubTable:
                table.mapping = {wide: table.mapping[wide] for wide in narrowable & table.mapping.keys()}
    # The figures are tabular by default, so only kerning and narrow quotes for English are needed.
    options = subset.Options(layout_features=["kern", "pwid"], hinting=False, desubroutinize=True)
    options.name_IDs = COPYRIGHT_AND_LICENCE
    options.notdef_outline = True  # browsers draw it for a character that no font has, which would else be blank
    options.drop_tables += ["BASE", "VORG", "vhea", "vmtx"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(characters))
    subsetter.subset(font)

    # The Open Font License reserves the original's names for the original.
    full_name, postscript_name = f"{FAMILY} {style}", STYLES[style].stem
    for name_id, name in {1: FAMILY, 2: style, 3: postscript_name, 4: full_name, 6: postscript_name}.items():
        font["name"].setName(name, name_id, platformID=3, platEncID=1, langID=0x409)
    outlines = font["CFF "].cff
    outlines.fontNames = [postscript_name]
    outlines[0].FamilyName, outlines[0].FullName = FAMILY, full_name
    for index, group in enumerate(outlines[0].FDArray):
        group.FontName = f"{postscript_name}-{index}"
    font.flavor = "woff2"
    return font


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    debian = Path("/usr/share/fonts/opentype/noto")
    parser.add_argument("folder", nargs="?", type=Path, default=debian, help="holds NotoSansCJK-Regular.ttc and -Bold")
    folder: Path = parser.parse_args().folder
    characters = built_in_characters()
    for style, target in STYLES.items():
        font = cut(folder / f"NotoSansCJK-{style}.ttc", style, characters)
        font.save(target)
        print(f"{target.name}: {len(font.getBestCmap()):,} characters, {target.stat().st_size:,} bytes")
    if missing := characters - set(map(chr, font.getBestCmap())):
        raise SystemExit(f"Noto Sans CJK has no glyph for these, so use others: {' '.join(sorted(missing))}")


if __name__ == "__main__":
    main()
