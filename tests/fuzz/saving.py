"""Material as files. The workbooks are written by hand, which is quick and leaves their XML open to mangling."""

import csv
import io
import json
import zipfile
from xml.sax.saxutils import escape


def grid_of(spec, rows):
    header = list(dict.fromkeys([*spec.required, *(key for row in rows for key in row)]))
    return [header, *([str(row.get(key, "")) for key in header] for row in rows)]


def csv_text(grid, separator=",", end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows(grid)
    return text.getvalue()


def toml_text(values):
    return "".join(f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())


def is_number(cell):
    return cell.removeprefix("-").isdecimal() and cell.isascii()


def xlsx_parts(grids):
    strings, parts = {}, {}

    def cell(y, x, text):
        kind, value = ("n", text) if is_number(text) else ("s", strings.setdefault(text, len(strings)))
        return f'<c r="{chr(65 + x % 26)}{y}" s="0" t="{kind}"><v>{value}</v></c>'

    for i, grid in enumerate(grids.values()):
        rows = (
            f'<row r="{y}">{"".join(cell(y, x, text) for x, text in enumerate(row) if text)}</row>'
            for y, row in enumerate(grid, 1)
        )
        body = f'<dimension ref="A1:Z{len(grid)}"/><sheetData>{"".join(rows)}</sheetData>'
        parts[f"xl/worksheets/sheet{i}.xml"] = f"<worksheet>{body}</worksheet>"
    sheets = "".join(f'<sheet name="{name}" sheetId="{i + 1}" r:id="r{i}"/>' for i, name in enumerate(grids))
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationship Id="r{}" Type="' + kind + '/{}" Target="{}"/>'
    links = "".join(link.format(i, "worksheet", f"worksheets/sheet{i}.xml") for i in range(len(grids)))
    shared = "".join(f"<si><t>{escape(text)}</t></si>" for text in strings)
    return parts | {
        "_rels/.rels": f"<Relationships>{link.format(0, 'officeDocument', 'xl/workbook.xml')}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{kind}"><sheets>{sheets}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="46"/><xf numFmtId="14"/></cellXfs>'
        "</styleSheet>",
        "xl/sharedStrings.xml": f'<sst uniqueCount="{len(strings)}">{shared}</sst>',
    }


def ods_parts(grids):
    def cell(text):
        kind = f'"float" office:value="{text}"' if is_number(text) else '"string"'
        inside = f" office:value-type={kind}><text:p>{escape(text)}</text:p></table:table-cell>" if text else "/>"
        return f'<table:table-cell table:number-columns-repeated="1"{inside}'

    row = '<table:table-row table:number-rows-repeated="1">{}</table:table-row>'
    tables = "".join(
        f'<table:table table:name="{name}">{"".join(row.format("".join(map(cell, r))) for r in grid)}</table:table>'
        for name, grid in grids.items()
    )
    spaces = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "table", "text", "calcext"))
    return {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {spaces}>{tables}</office:document-content>",
    }


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, text in parts.items():
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()
