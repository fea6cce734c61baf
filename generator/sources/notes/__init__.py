"""Notes that people write, in Markdown."""

from generator.records.notes import NOTES_FOLDER
from generator.sources.notes.read import read_note
from generator.sources.source import Format, Source

SOURCE = Source([Format(NOTES_FOLDER, read_note)])
