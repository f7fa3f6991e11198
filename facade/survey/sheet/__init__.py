"""The user's spreadsheet of sizes, buildings and azimuths, with a row for each photo."""

from facade.survey.sheet.rows import SheetRow, read_sheet

__all__ = ["SheetRow", "read_sheet"]
