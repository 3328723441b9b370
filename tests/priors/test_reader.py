import gzip
from fractions import Fraction

import pytest

from symnfl import InputError, Prior, read_prior

# No symmetry of labels or of cases, so that a swap or a reversal shows.
LOPSIDED = Prior({"--+": "2/5", "-++": "1/2", "+--": "1/10"})


@pytest.fixture
def read(tmp_path):
    def read_content(content, **options):
        path = tmp_path / "prior.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_prior(path, **options)

    return read_content


SPELLINGS = [
    "--+ 0.4\n-++ 0.5\n+-- 0.1",
    "001,0.4\n011,0.5\n100,0.1\n",
    "FFT\t2/5\nftt\t1/2\nTFF\t1 / 10\n",
    "001 40%\n011 50 %\n100 10%\n",
    "--+ 0.4\n011 1/2\nTFF 10%\n",
    "−−+;0,4\r\n−++;0,5\r\n+−−;0,1\r\n",
    "--+ 0,4\n-++ 0,5\n+-- 0,1\n",
    "0 0 1 0,4\n0 1 1 0,5\n1 0 0 0,1\n",
    '"001","0,4"\n"011","0,5"\n"100","0,1"\n',
    "'001,.4\n=\"011\",5e-1\n'100',1.0E-01\n",
    "0.4,001\n0.5,011\n0.1,100\n",
    "p,f\n0.4,001\n0.5,011\n0.1,100\n",
    "f,P(f)\n001,0.4\n011,½\n100,0.1\n111,0\n",
    "P(--+) = 0.4\nP(-++) = 0.5\nP(+--) = 0.1\n",
    "--+: 0.4\n-++: 0.5\n+--: 0.1\n",
    "001 -> 0.4\n011 -> 0.5\n100 -> 0.1\n",
    "- - +, 0.4\n- + +, 0.5\n+ - -, 0.1\n",
    "[False, False, True]  2/5\n[False, True, True]  1/2\n[True, False, False]  1/10\n",
    "(0, 0, 1), 0.4\n(0, 1, 1), 0.5\n(1, 0, 0), 0.1\n",
    "{[False, False, True]: 2/5, [False, True, True]: 1/2, [True, False, False]: 1/10}",
    '{\n  "001": 0.4,\n  "011": "1/2",\n  "100": 0.1\n}\n',
    "| labelling | weight |\n|---|--:|\n| --+ | 0.4 |\n| -++ | 0.5 |\n| +-- | 0.1 |\n",
    "0,0,1,0.4\n0,1,1,0.5\n1,0,0,0.1\n",
    "a,b,c,p\n-1,-1,+1,0.4\n-1,1,1,0.5\n1,-1,-1,0.1\n",
    "p,q,r,prob\nno,no,yes,0.4\nno,yes,yes,0.5\nyes,no,no,0.1\n",
    "0,1,2,p\nFALSE,FALSE,TRUE,0.4\nFALSE,TRUE,TRUE,0.5\nTRUE,FALSE,FALSE,0.1\n",
    "00,01,10,probability\n0,0,1,0.4\n0,1,1,0.5\n1,0,0,0.1\n",
    ",a,b,c,p\n0,0.0,0.0,1.0,0.4\n1,0.0,1.0,1.0,0.5\n2,1.0,0.0,0.0,0.1\n",
    '"a" "b" "c" "p"\n"1" 0 0 1 0.4\n"2" 0 1 1 0.5\n"3" 1 0 0 0.1\n',
    "name,labelling,p,note\nlast only,001,0.4\nlast two,011,0.5,my favourite\nfirst,100,0.1\n",
    "sep=;\nMy prior;;\nMade in 2024;;\n;;\nlabelling;percent;\n001;40;\n\n011;50;\n100;10;\nTotal;100;\n",
    "My prior, version 2\n\n# three cases\n001 0.4  # the last\n011 0.5\n100 0.1\n\nSource: my notes\n",
    "target,001,011,100\nprobability,0.4,0.5,0.1\n",
    "name,f,p\nprior A,001,4/10\nprior B,011,0.5\nprior C,100,0.1\n",
    "f,p\n,%\n001,40%\n011,50%\n100,10%\n",
    '```json\n{"001": 0.4, "011": 0.5, "100": 0.1}\n```\n',
    '[{"f": "001", "p": 0.4},\n {"f": "011", "p": 0.5}, {"f": "100", "p": 0.1}]',
    "".join(f'{{"f": {f}, "p": 0.{p}}}\n' for f, p in [([0, 0, 1], 4), ([0, 1, 1], 5), ([1, 0, 0], 1)]),
    '[["001", 0.4], ["011", 0.5], ["100", 0.1]]',
    '{"columns": ["f", "p"], "data": [["001", 0.4], ["011", 0.5], ["100", 0.1]]}',
    "--+ -++ +--\n0.4 0.5 0.1\n",
    ",,\n,labelling,p\n,001,0.4\n,011,0.5\n,100,0.1\n",
]


@pytest.mark.parametrize("text", SPELLINGS)
def test_one_prior_however_it_is_saved(read, text):
    assert read(text) == read(text, normalize=True) == LOPSIDED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(read, encoding):
    prior = read("a,é,c,p\n0,0,1,0.4\n0,1,1,0.5\n1,0,0,0.1\n".encode(encoding))
    assert (prior, prior.cases) == (LOPSIDED, ("a", "é", "c"))


def test_gzip(read):
    assert read(gzip.compress(SPELLINGS[0].encode())) == LOPSIDED


def test_a_workbook_keeps_the_zeros_that_its_format_shows(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    for row in (["labelling", "p"], [1, 0.4], ["011", 0.5], [100, 1 - 0.9]):
        book.active.append(row)
    book.active["A2"].number_format = "000"
    book.active["B4"] = 0.1 + 2e-17
    book.save(tmp_path / "prior.xlsx")
    assert read_prior(tmp_path / "prior.xlsx") == LOPSIDED


@pytest.mark.parametrize(
    ("text", "weights"),
    [
        ("001,1", {"--+": 1}),
        ("1,001", {"--+": 1}),
        ("11 1\n10 0\n01 0\n00 0", {"++": 1}),
        ("1,0,1", {"+-": 1}),
        ("p,a,b\n1,1,0\n0,0,1", {"+-": 1}),
        ("1,0.25\n0,0.75", {"+": "1/4", "-": "3/4"}),
        (",a,p\n0,1,0.25\n1,0,0.75", {"+": "1/4", "-": "3/4"}),
        ("10,10\n11,30", {"+-": "1/4", "++": "3/4"}),
        ('++,"1,200"\n--,"3,600"', {"++": "1/4", "--": "3/4"}),
        ("++;1,200\n--;0,4", {"++": "3/4", "--": "1/4"}),
        ("++;1 000\n--;3000", {"++": "1/4", "--": "3/4"}),
    ],
)
def test_weights_that_look_like_labels(read, text, weights):
    assert read(text, normalize=True) == Prior(weights)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("f,p\n++,0.5\n--,0.2\n11,0.3\n", r":4: the labelling \+\+ is already on line 2"),
        ("++ 0.5\n\n+-- 0.5\n", r":3: \+-- has length 3, but \+\+ on line 1 has length 2"),
        ("101,0.5\n1,0.5\n", r":2: .*leading zeros"),
        ("a,b,p\n1,0,0.5\n1,0.5\n0,0,0\n", r":3: "),
        ("a,b,p\n1,0,0.5\n1,1,0,0.5\n", r":3: "),
        ("1,0,0.5\n1,,0.5\n", r":2: column 2 is empty"),
        ("1,0,0.5\n0,-,0.5\n", r":2: .*both 0 and -"),
        ("1,0,0.5\n1,2,0.5\n", r":2: column 2 has '2'"),
        ("+x,0.5\n--,0.5\n", r":1: '\+x' is not a labelling"),
        ("abc,0.5\n---,0.5\n", r":1: 'abc' is not a labelling"),
        ("--,0.5\nabc,0.5\n", r":2: 'abc' is not a labelling"),
        ("f,p\n#NAME?,0.5\n--,0.5\n", r":2: .*spreadsheet"),
        ("[True, True] 1/2\n[True, Fa[se] 1/2\n", r":2: "),
        ("name,f,p\none,++,0.5\ntwo,--0.5\n", r":3: "),
        ("++,half\n--,0.5\n", r":1: 'half' is not a probability"),
        ("++\n--,0.5\n+-,0.5\n", r":1: the weight is missing"),
        ("++,0.5\n--,0.5\n+-\n", r":3: the weight is missing"),
        ("++ 0.5\n--,0.25\n+-,0.25\n", r":1: "),
        ("++,0.5\n--,0.5\nf,p\n+-,1\n", r":3: "),
        ("++,1.5\n--,-0.5\n", r":2: the weight -0.5 is negative"),
        ("++,1/0\n--,1\n", r":1: '1/0' is not a probability"),
        ("++,nan\n--,1\n", r":1: 'nan' is not a probability"),
        ("++,1e999999999\n--,1\n", r":1: .* is not a probability"),
        ("++,10²\n--,1\n", r":1: .* is not a probability"),
        ("++,0,5\n--,0,5\n", r":1: "),
        ("++;1,200\n--;800\n", r":1: 1,200 could be a decimal or a thousand"),
        ("a,b,c\n1,0,1\n0,1,0\n", r":2: every column holds labels"),
        ("++\n--\n", r":1: each line needs a labelling and its probability"),
        ("++,0\n--,0\n", "sum to 0"),
        ("labelling,p\n", "each line needs"),
        ("", "there is no prior here"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a text file"),
        (b"PK\x03\x04 damaged", "workbook"),
        ("{++: 0.5, -- 0.5}", ":1: expected"),
    ],
)
def test_a_slip_is_refused_even_where_rescaling_would_hide_it(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text, normalize=True)


def test_a_wrong_sum_is_given(read):
    text = "++ 0.333\n+- 0.333\n-- 0.333\n"
    with pytest.raises(InputError, match=r"sum to 0\.999 \(999/1000\), not 1; pass normalize=True"):
        read(text)
    assert set(read(text, normalize=True).weights.values()) == {Fraction(1, 3)}
    with pytest.raises(InputError, match=r"sum to 1 \+ 4e-17"):
        read("+ 0.30000000000000004\n- 0.7\n")
    with pytest.raises(InputError, match=r"sum to 1 \+ 0\.000004, not 1"):
        read("+ 0.400004\n- 0.6\n")


def test_a_missing_file_or_a_folder(tmp_path):
    for path in (tmp_path / "absent", tmp_path):
        with pytest.raises(InputError, match="cannot read"):
            read_prior(path)
