package note

import (
	"errors"
	"strings"
)

// CheckText refuses a source that an edit in UTF-8 would damage.
func CheckText(source string) error {
	if isText(source) {
		return nil
	}
	return errors.New("the note is not UTF-8 text; save it again with UTF-8 as its encoding")
}

// lineAt returns where the line at start ends, and where the next one starts.
func lineAt(source string, start int) (end, next int) {
	for end = start; end < len(source); end++ {
		if c := source[end]; c == '\n' || c == '\r' {
			if strings.HasPrefix(source[end:], "\r\n") {
				return end, end + 2
			}
			return end, end + 1
		}
	}
	return end, end
}

// LineStart is the offset of the line that holds offset, past any byte order mark.
func LineStart(source string, offset int) int {
	return max(strings.LastIndexAny(source[:offset], "\r\n")+1, textStart(source))
}

func textStart(source string) int {
	return len(source) - len(strings.TrimPrefix(source, byteOrderMark))
}

// Newline is the line ending that a source uses.
func Newline(source string) string {
	if end, next := lineAt(source, 0); next > end {
		return source[end:next]
	}
	return "\n"
}

// Append adds text as the last lines of a note, in the note's own line ending.
func Append(source, text string) string {
	newline := Newline(source)
	if LineStart(source, len(source)) < len(source) {
		source += newline
	}
	text = strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n") + "\n"
	return source + strings.ReplaceAll(text, "\n", newline)
}

// AppendApart is Append, with a blank line where the text would otherwise become part of a list item, a quote or a table.
func AppendApart(source, text string) string {
	body, newline := strings.TrimRight(source, "\r\n"), Newline(source)
	last := blockMark(body[LineStart(body, len(body)):])
	if last != 0 && last != blockMark(text) && len(source)-len(body) <= len(newline) && !strings.HasPrefix(text, "\n") {
		text = "\n" + text
	}
	return Append(source, text)
}

// blockMark is '-' for a list item, '>' for a quote, '|' for a table's row, and otherwise 0.
func blockMark(line string) byte {
	switch line = strings.TrimLeft(line, " \t"); {
	case bulletLength(line) > 0:
		return '-'
	case strings.HasPrefix(line, ">"), strings.HasPrefix(line, "|"):
		return line[0]
	}
	return 0
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

// runLength counts how often text repeats its first byte.
func runLength(text string) int {
	n := 0
	for n < len(text) && text[n] == text[0] {
		n++
	}
	return n
}

// LaterLines gives those of Later, without their indentation and quote marks.
func (item Item) LaterLines() (lines []string) {
	for line := range strings.FieldsFuncSeq(item.Later, func(r rune) bool { return r == '\n' || r == '\r' }) {
		lines = append(lines, strings.TrimSpace(strings.TrimLeft(line, " \t>")))
	}
	return lines
}

// SplitLines keeps each line's ending: LF, CRLF or a lone CR.
func SplitLines(content string) (lines []string) {
	for content != "" {
		end := strings.IndexAny(content, "\r\n") + 1
		if end == 0 {
			end = len(content)
		} else if strings.HasPrefix(content[end-1:], "\r\n") {
			end++
		}
		lines, content = append(lines, content[:end]), content[end:]
	}
	return lines
}
