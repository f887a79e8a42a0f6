package validate

import (
	"regexp"
	"strings"

	"slipway/internal/diag"
)

var (
	// simpleLine matches a YAML or JSON line with at most one key and one short,
	// plain value. Anything longer or stranger, such as a URL, may be a secret.
	simpleLine = regexp.MustCompile(`^(\s*(?:- +)*(?:"?([\w./-]{1,100})"?:(?:\s+|$))?(["']?[\w./%-]{0,40}["']?|\{\}?|\[\]?|[|>][-+]?),?)\s*(?:\s#.*)?$`)
	harmless   = regexp.MustCompile(`^(|true|false|null|\{\}?|\[\]?|[|>][-+]?)$`)
	secretive  = regexp.MustCompile(`(?i)pass|pwd|token|secret|credential|auth|key|env|args|argument|option|parameter|attribute|annotation|command|header|\.source|\.inline|(^|[. ]|string|binary|user)data\b`)
	secretKind = regexp.MustCompile(`kind["']?:\s*["']?Secret`)
)

// showableLines splits a file into lines, and blanks those of each document that holds a Secret:
// a slip in indentation can put one of its values under any field.
func showableLines(text string) []string {
	documents := strings.SplitAfter(text, "\n---")
	for i, document := range documents {
		if secretKind.MatchString(document) {
			documents[i] = strings.Repeat("\n", strings.Count(document, "\n"))
		}
	}
	return strings.Split(strings.Join(documents, ""), "\n")
}

// excerpt returns the line that a finding is about, without any comment, if it
// plainly holds no secret. It errs on the side of showing nothing.
func excerpt(finding diag.Finding, line string) string {
	// Many findings may share the one line of a JSON file.
	if len(line) > 500 {
		return ""
	}
	match := simpleLine.FindStringSubmatch(strings.TrimRight(line, "\r\n"))
	if match == nil {
		return ""
	}
	text, key, value := strings.TrimRight(match[1], " \t"), match[2], match[3]
	if key != "" && harmless.MatchString(value) {
		return text
	}
	// The finding must be about this very value, and its field must be one that we know or can guess.
	about := key != "" && strings.HasSuffix(finding.Field, key) || key == "" && strings.HasSuffix(finding.Field, "]")
	// The finding for a repeated key names none of its parents, which might show the value to be a secret.
	orphan := finding.Field == key && !strings.HasPrefix(text, key)
	if !about || orphan || finding.Fix == "remove it" || secretive.MatchString(finding.Field+" "+finding.Fix) {
		return ""
	}
	return text
}
