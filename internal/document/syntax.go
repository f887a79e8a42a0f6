package document

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"slipway/internal/diag"
)

// NoBreakSpace is what spaces often become when text is copied from a web page.
// YAML reads it as a letter.
const NoBreakSpace = "\u00a0"

// leftovers come with text that was copied from elsewhere, and may upset the parser only further down.
var leftovers = []struct{ text, fix string }{
	{NoBreakSpace, "replace the no-break space on line %d with a plain one"},
	{"```", "remove the Markdown fence on line %d and its partner"},
	{"// ", "remove the // comment on line %d"},
}

// syntaxError words the library's error for users. Of the library's own
// messages it passes on only those that never quote the file, and so a secret.
func syntaxError(file string, data []byte, err error) diag.Finding {
	cause := new(yaml.LoadError)
	errors.As(err, &cause)
	at := diag.Position{File: file, Line: cause.Mark.Line, Column: cause.Mark.Column}
	switch {
	case strings.Contains(err.Error(), errTooDeep.Error()):
		return diag.ErrorAt(at, "", errTooDeep.Error(), "flatten it")
	case cause.Stage == yaml.ReaderStage:
		at.Line = lineAt(data, cause.Mark.Index)
		return diag.ErrorAt(at, "", "holds bytes that are not text", "save it as UTF-8, without control characters")
	case cause.Stage == yaml.ComposerStage:
		return diag.ErrorAt(at, "", "refers to an anchor that is not defined", "put quotes around a value that starts with *")
	case cause.Stage != yaml.ScannerStage && cause.Stage != yaml.ParserStage:
		return diag.ErrorAt(at, "", "is not valid YAML", syntaxFix(""))
	case strings.Contains(cause.Message+" ", " tag "):
		return diag.ErrorAt(at, "", "is not valid YAML: a tag is malformed", "put quotes around a value that starts with !")
	}
	problem, fix := "is not valid YAML: "+cause.Message, syntaxFix(cause.Message)
	if start := cause.ContextMark.Line; start > 0 && start != at.Line {
		problem += fmt.Sprintf(" (%s that starts on line %d)", cause.ContextMsg, start)
	}
	for _, leftover := range leftovers {
		if i := bytes.Index(data, []byte(leftover.text)); i >= 0 && lineAt(data, i) <= at.Line {
			fix = fmt.Sprintf(leftover.fix, lineAt(data, i)) + ", or " + fix
		}
	}
	return diag.ErrorAt(at, "", problem, fix)
}

func syntaxFix(message string) string {
	switch {
	case strings.Contains(message, "tab character"), strings.Contains(message, "cannot start any token"):
		return "indent with spaces, never tabs, and put quotes around a value that starts with a symbol"
	case strings.Contains(message, "end of stream"), strings.Contains(message, "expected ',' or"):
		return "close the quote or bracket"
	case strings.Contains(message, "escape"):
		return "write the character itself, or use single quotes to keep a backslash"
	default:
		return "check the indentation, colons and quotes here and just above"
	}
}

func lineAt(data []byte, offset int) int {
	return 1 + bytes.Count(data[:min(offset, len(data))], []byte("\n"))
}
