"""What stands above a table's first row: titles, a header, and further header rows such as units."""

import re
from dataclasses import dataclass

from symnfl.tables.header import is_header
from symnfl.tables.profile import Profile, filled, is_after_gap
from symnfl.tables.splitting import COMMENT_MARKS
from symnfl.tables.table import ReadOptions, Record, Row
from symnfl.tables.values import is_word, number_token, tidy

_MOST_DETAIL_LINES = 20
_RULE = re.compile(r"[-–—=:+_ ]+")  # a line under the header, or "no unit" throughout
_ORANGE_ROLES = {"class", "meta", "ignore", "weight", "c", "m", "i", "w"}


@dataclass
class Heading:
    above: list[Record]  # every line above the first row
    header: Record | None = None
    doubt: str | None = None
    roles: Row = ()  # Orange's third line, which says what each column is for
    misfit: Record | None = None  # a line of another width that is too much like a row to skip


def find_heading(records: list[Record], profile: Profile, options: ReadOptions) -> Heading:
    if options.header is False and options.skip is not None:
        return Heading([])
    if options.header is not False and _is_orange(records, profile):
        has_roles = records[2][0] == records[1][0] + 1
        roles = [tidy(cell).partition(" ")[0] for cell in records[2][1]] if has_roles else []
        return Heading(records[: 2 + has_roles], records[0], roles=roles)
    end = _lines_above(records, profile)
    named = [i for i in range(end) if _has_names(records[i][1], profile)]
    heading = Heading(records[:end])
    if options.header is False:
        heading.above = records[: min([*named, end])]
    elif named:
        # Group names above the header, and units below it, repeat themselves or leave gaps.
        best = max(
            named, key=lambda i: (len(set(filter(is_word, filled(records[i][1])))), is_after_gap(records, i))
        )
        heading.header = records[best]
    else:
        line, cells = records[end]
        verdict, certain = is_header(cells, profile)
        if end and not (verdict and certain) and (names := _odd_names(records[end - 1][1], profile)):
            heading.header, certain = (records[end - 1][0], names), True
        elif verdict or options.header:
            heading = Heading(records[: end + 1], records[end])
        if not certain and not options.header:
            taken, flag = ("column names", "--no-header") if verdict else ("data", "--header")
            heading.doubt = f"line {line} may be data or column names; it was read as {taken} (see {flag})"
    misfits = (record for record in heading.above if not _is_title(record, heading, profile, options))
    heading.misfit = next(misfits, None)
    return heading


def _lines_above(records: list[Record], profile: Profile) -> int:
    """The heading ends with the last line that is no row, before the first that wholly fits."""
    # Export details may fit the columns by chance, but then an empty line and a header follow them.
    top = range(min(_MOST_DETAIL_LINES, len(records) // 2 + 1))
    starts = [(i, records[i][1]) for i in top if _starts_a_block(records, i)]
    details = max((i for i, line in starts if profile.is_note(line) and _has_names(line, profile)), default=0)
    end, has_header = 0, False
    for i, (_, cells) in enumerate(records[:-1]):
        fit, has_width = profile.fit(cells), profile.has_width(cells)
        # Below the header, a name with nothing beside it is a row whose values are missing.
        is_bare = not fit.foreign and not (fit.rare and len(filled(cells)) > 1)
        is_note = profile.is_note(cells) and not (has_header and is_bare)
        if fit.foreign and has_width and not is_note:
            # A header of numbers, with a word among them, as pandas writes for several levels.
            is_note = _starts_a_block(records, i + 1) or (i == end and is_header(cells, profile)[0])
        is_decoration = profile.is_comment(cells) or _RULE.fullmatch("".join(cells))
        if is_note or (is_decoration and i == end + 1 and "---" in "".join(cells[:2])):
            end, has_header = i + 1, has_header or _has_names(cells, profile)
        elif i == end and (is_decoration if has_header else not has_width):
            end = i + 1
        elif i >= details and (profile.fits_wholly(cells) or i > end + _MOST_DETAIL_LINES):
            break
    return end


def _starts_a_block(records: list[Record], i: int) -> bool:
    """With an empty line after every row, a gap says nothing."""
    return is_after_gap(records, i) and not is_after_gap(records, i + 1)


def _has_names(cells: Row, profile: Profile) -> bool:
    """A title that a spreadsheet has padded to the table's width leaves most columns without a name."""
    if not profile.has_width(cells) or profile.is_comment(cells):
        return False
    return not profile.fit(cells).is_thin or bool(filled(cells[profile.width - 1 :]))


def _odd_names(cells: Row, profile: Profile) -> list[str] | None:
    """The names in a comment, or in a line that is one cell short."""
    names = [tidy(cell) for cell in cells]
    if names[0].startswith(COMMENT_MARKS):
        bare = names[0].lstrip("#%/ ")
        names = names[1:] if profile.splits_words and not bare else [bare or names[0], *names[1:]]
        return names if len(names) == profile.width else None
    if len(names) != profile.width - 1 or len(names) < 2 or any(map(number_token, names)):
        return None
    # Either a separator ends each row, or R has written no name above its row names.
    return ["", *names] if any(row[-1] for row in profile.rows) else [*names, ""]


def _is_title(record: Record, heading: Heading, profile: Profile, options: ReadOptions) -> bool:
    line, cells = record
    lead = filled(cells)[0]
    if (
        profile.has_width(cells)
        or lead.startswith(COMMENT_MARKS)
        or (heading.header and line == heading.header[0])
    ):
        return True
    if options.skip is not None:
        return False
    if len(cells) == 1 or lead.startswith(("|", ";")):
        return True
    is_short = 2 * len(cells) <= max(profile.width, 4)
    if not profile.is_note(cells):
        # Such as "Rows,150" above a header, or "150 4".
        return is_short and bool(heading.header or (profile.splits_words and len(cells) < profile.width - 1))
    if heading.header or profile.splits_words or record is not heading.above[-1]:
        return True
    # Directly above the rows, a list of words is a header of the wrong width, and prose is a title.
    return is_short and any(" " in text or number_token(text) for text in filled(cells))


def _is_orange(records: list[Record], profile: Profile) -> bool:
    """Orange's .tab files have a line of names, one of types, and one of roles, which may be empty."""
    if len(records) < 4 or profile.width < 2:
        return False
    types = filled(records[1][1])
    spelt_out = any(text in ("continuous", "discrete") for text in types)
    roles = {text.partition(" ")[0] for text in filled(records[2][1]) if "=" not in text}
    has_roles = bool(roles) and roles <= _ORANGE_ROLES and not roles.isdisjoint(("class", "meta", "ignore"))
    if records[2][0] == records[1][0] + 1:
        return has_roles and not any(map(number_token, types)) and profile.fit(records[2][1]).fitting == 0
    return spelt_out or (set(types) <= set("cdst") and not is_after_gap(records, 3))
