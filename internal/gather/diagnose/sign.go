package diagnose

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
	"time"
)

// sign is a message in a log, and what it takes for it to count. Each file is judged by itself.
type sign struct {
	in source
	// text is in the line. Like the phrases of until, it is at least minPhrase bytes long.
	text string
	// The line also has one of with, if there are any, and none of without.
	with, without []string

	// until are signs of recovery: a line with one cancels all sightings before it.
	until []string
	// times is the least number of sightings.
	times int
	// lasting is the least time from the first sighting to the end of the log.
	lasting time.Duration
	// ongoing asks for a sighting in the log's last minutes, of a message that repeats while the fault lasts.
	ongoing bool
}

// lastMinutes is longer than the pauses of the programs that retry.
const lastMinutes = 3 * time.Minute

// admits judges a line that has the sign's text.
func (s *sign) admits(line []byte) bool {
	has := func(phrase string) bool { return bytes.Contains(line, []byte(phrase)) }
	return (len(s.with) == 0 || slices.ContainsFunc(s.with, has)) && !slices.ContainsFunc(s.without, has)
}

// holds judges the sightings in a log, given the start of its last line that has a time.
func (s *sign) holds(t *trail, end []byte) bool {
	if t.times < max(s.times, 1) {
		return false
	}
	age, dated := between(t.first, end)
	if s.lasting > 0 && (!dated || age < s.lasting) {
		return false
	}
	quiet, dated := between(t.last, end)
	return !s.ongoing || dated && quiet <= lastMinutes
}

// headSize is how far into a line its time may be.
const headSize = 80

func head(line []byte) []byte { return line[:min(len(line), headSize)] }

// between is the time from one line to another, if both have one.
func between(earlier, later []byte) (time.Duration, bool) {
	from, fromDated := timeOf(earlier)
	to, toDated := timeOf(later)
	if from.Month() == time.December && to.Month() == time.January && to.Year() == 0 {
		to = to.AddDate(1, 0, 0)
	}
	return to.Sub(from), fromDated && toDated
}

var isoTime = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)`) })

// timeOf knows journalctl's short format, which has no year, and all those with an ISO date.
func timeOf(head []byte) (time.Time, bool) {
	at, err := time.Parse(time.Stamp, string(head[:min(len(head), len(time.Stamp))]))
	if err == nil {
		return at, true
	}
	if match := isoTime().FindSubmatch(head); match != nil {
		at, err = time.Parse(time.DateTime, string(match[1])+" "+string(match[2]))
	}
	return at, err == nil
}
