"""Slips of the hand, of the spreadsheet and of the disk."""

import re

ODD_CELLS = [
    "", " ", "0", "-1", "1", "2.5", "3,0", "1e3", "1e99", "1000", "9" * 30, "nan", "inf", "TRUE", "NA", "007", "12+",
    "−1", "01.мар", "2026-01-05", "#REF!", "=A1", "²", "٣", "½", "ß", "İ", "ﬁ", "\u200b", "a\nb", "a b", "a+b", "a.b",
    "a:b", "-", "--", ",", ";", '"', "vs", "x" * 300, "id", "name", "имя", "copies", "red", "good", "a-unless-",
    "skill0 1.5",
]  # fmt: skip
ODD_BYTES = [b'"', b",", b";", b"\t", b"\n", b"\r", b"\0", b"\xff", b"\xef\xbb\xbf", b"\xff\xfe", b"sep=", b"=", b"["]
ODD_TOML = [
    "true", "-1", "0", "1", "2.5", "1e400", "nan", "-inf", "0x" + "f" * 5000, "1979-05-27", "07:32:00", '""', '"x"',
    "[]", "[1]", '[""]', '[["x"]]', "{}", "{a = 1}", '"\\u0000"', "[" * 600 + "]" * 600, "“x”", "1_000_000",
    '["if"]',
]  # fmt: skip
ODD_WORDS = [
    *("(", ")", ",", ":", ";", "+", "-", "*", "/", "=", "<", ">=", "'", "'s", ".", "0", "1", "0.5", "1/0", "999"),
    *("1000001", "if", "on", "in", "not", "and", "or", "once", "min", "max", "to", "is", "with", "all"),
    "9" * 40, "²", "٣", "’", "≥", "İ", "\n", "(" * 70, "not " * 200, "-" * 400, "on 0 in 0:", "on 1.5 in 2:",
]  # fmt: skip
ODD_XML = [
    '<c s="1"><v>1e300</v></c>', '<c s="2"><v>-1e300</v></c>', '<c s="2"><v>NaN</v></c>', '<c s="2"><v>3e6</v></c>',
    "<c/>", '<c t="e"/>', "<c><f>1</f></c>", '<c t="s"><v>-1</v></c>', '<c t="b"><v>1</v></c>', "<row/>", "<si/>",
    "<v/>", '<c t="d"><v>2026-01-05</v></c>', '<c t="inlineStr"><is><t>x</t></is></c>',
    '<mergeCell ref="A2:XFD1048576"/>',
    '<mergeCell ref="C9:A1"/>', '<c r="A1"><v>1</v></c>', '<text:s text:c="2000000000"/>', "<table:table-row/>",
    "<table:covered-table-cell/>", '<table:table-cell table:formula="of:=1"/>', '<table:table table:name="x"/>',
    '<table:table-cell office:value-type="date" office:date-value="0000-00-00"/>', "&a;", "<![CDATA[1]]>",
    '<table:table-cell office:value-type="time" office:time-value="PT99H"/>',
]  # fmt: skip
ODD_ATTRIBUTES = [
    "",
    "0",
    "-1",
    "1",
    "2",
    "14",
    "999999999",
    "4294967297",
    "x",
    "s",
    "e",
    "d",
    "A0",
    "XFD1048576",
    "B9:A1",
]


def pieces(rng, parts, odd):
    """The list with a few of its items dropped, doubled, swapped or replaced."""
    parts = list(parts)
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        at, other = rng.randrange(len(parts) + 1), rng.choice(parts or odd)
        parts[at : at + rng.choice([0, 1, 1])] = rng.choice([[], [other], [rng.choice(odd)], [rng.choice(odd)]])
    return parts


def raw(rng, content):
    for _ in range(rng.choice([1, 1, 2, 5])):
        at, cut = rng.randint(0, len(content)), rng.choice([0, 1, 1, 1, 2, 9, len(content)])
        insert = rng.choice([b"", rng.randbytes(1), rng.randbytes(cut % 10), rng.choice(ODD_BYTES)])
        content = content[:at] + insert + content[at + cut :]
    return content


def grid(rng, rows):
    rows = [list(row) for row in rows]
    y, way = rng.randrange(len(rows)), rng.random()
    if way < 0.15:
        return pieces(rng, rows, [[], ["Title"], rows[0]])
    if way < 0.3:
        rows[y] = pieces(rng, rows[y], ODD_CELLS)
    elif way < 0.4:
        rows[0].append(rng.choice(["copies", "locked", "notes", "Имя", ""]))
        rows[-1].append(rng.choice(["0", "2", "1000", *ODD_CELLS[:9]]))
    else:
        x = rng.randrange(len(rows[y]))
        rows[y][x] = rng.choice([rng.choice(ODD_CELLS), rng.choice(rng.choice(rows)), rows[y][x].upper()])
    return rows


def sentence(rng, text, vocabulary):
    words = re.findall(r"[\w.']+|[<>!]=|\S", text)
    if (named := [i for i, word in enumerate(words) if word[0].isalnum()]) and rng.random() < 0.4:
        at = rng.choice(named)
        words[at] = rng.choice(["0", "7", "1000", "2.5"] if words[at][0].isdigit() else vocabulary)
        return " ".join(words)
    return rng.choice([" ", " ", " ", " ", ""]).join(pieces(rng, words, rng.choice([ODD_WORDS, vocabulary])))


def toml(rng, text):
    lines, way = text.splitlines() or ["x = 1"], rng.random()
    if way < 0.3:
        return raw(rng, text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"])))
    if way < 0.5:
        odd = ["[part]", "[[turn]]", "a.b = 1", "optimal = true", "about = 1979-05-27", '"" = 1', "DICE = 1"]
        return "\r\n".join(pieces(rng, lines, odd)).encode()
    y = rng.randrange(len(lines))
    lines[y] = f"{lines[y].partition(' =')[0]} = {rng.choice(ODD_TOML)}"
    return "\n".join(lines).encode()


def trained_bot(rng, text):
    """Mangle the header, the list of rows, or one row of the weights."""
    header, mark, table = text.partition("weights = '''\n")
    rows = table.splitlines()
    way = rng.random()
    if way < 0.1:
        return raw(rng, text.encode())
    if way < 0.4:
        return toml(rng, header) + f"\n{mark}{table}".encode()
    if way < 0.5:
        rows = pieces(rng, rows, ["", "[]", "<<<<<<< HEAD", "'''"])
    else:
        y = rng.randrange(len(rows) - 1)
        cells = rows[y].split(", ")
        cells[rng.randrange(1, len(cells) - 1)] = rng.choice([*ODD_TOML, str(2**63 - 1), str(1 - 2**63), "9" * 30])
        rows[y] = ", ".join(cells)
    return (header + mark + "\n".join(rows)).encode()


def xml(rng, parts):
    name, way = rng.choice(list(parts)[-1:] * 2 + list(parts)), rng.random()
    if way < 0.05:
        return {key: text for key, text in parts.items() if key != name}
    if way < 0.5:
        return parts | {name: "".join(pieces(rng, re.findall(r"<[^>]*>|[^<]+", parts[name]), ODD_XML))}
    split = re.split(r'((?<==")[^"]*|(?<=<v>)[^<]*)', parts[name])
    if len(split) > 1:
        split[rng.randrange(1, len(split), 2)] = rng.choice(ODD_ATTRIBUTES)
    return parts | {name: "".join(split)}
