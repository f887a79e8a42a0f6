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
	secretive  = regexp.MustCompile(`(?i)pass|token|secret|credential|auth|key|env|args|command|header|\.source|\.inline|(^|[. ]|string|binary|user)data\b`)
)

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
	if !about || finding.Fix == "remove it" || secretive.MatchString(finding.Field+" "+finding.Fix) {
		return ""
	}
	return text
}
