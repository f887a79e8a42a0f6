package layout

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"
)

// A digest is short so that many fit in a tag. Were two to collide, one resource too many would be spared.
const (
	digestLength = 7
	maxTagValue  = 256
)

// RecordHeld returns tags from which Held can tell these resources from any that come later.
func RecordHeld(ids []string) Tags {
	digests := make([]string, len(ids))
	for i, id := range ids {
		digests[i] = digest(Root(id))
	}
	slices.Sort(digests)
	tags := Tags{}
	for some := range slices.Chunk(slices.Compact(digests), maxTagValue/(digestLength+1)) {
		tags[HeldTag+strconv.Itoa(len(tags))] = new(strings.Join(some, " "))
	}
	tags[HeldSumTag] = new(tags.heldSum(len(tags)))
	return tags
}

// HeldIsIntact reports whether the tags of RecordHeld are all there, as they were. Otherwise Held may overlook something.
func (t Tags) HeldIsIntact() bool {
	number, _, _ := strings.Cut(t.Get(HeldSumTag), " ")
	count, err := strconv.Atoi(number)
	return err == nil && count < len(t) && t.heldSum(count) == t.Get(HeldSumTag)
}

func (t Tags) heldSum(count int) string {
	var all strings.Builder
	for i := range count {
		all.WriteString(t.Get(HeldTag + strconv.Itoa(i)))
	}
	return strconv.Itoa(count) + " " + digest(all.String())
}

// Held reports whether a group's tags record a resource, or the one that it is a part of.
func (t Tags) Held(id string) bool {
	wanted := digest(Root(id))
	for key, value := range t {
		if strings.HasPrefix(strings.ToLower(key), HeldTag) && value != nil && strings.Contains(*value, wanted) {
			return true
		}
	}
	return false
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:])[:digestLength]
}

// Root returns, in lower case, the ID of the top-level resource that a resource is, or is a part of.
func Root(id string) string {
	parts := strings.Split(strings.ToLower(id), "/")
	return strings.Join(parts[:min(len(parts), rootSegments)], "/")
}

// rootSegments is how many parts the slashes make of /subscriptions/S/resourceGroups/G/providers/P/TYPE/NAME.
const rootSegments = 9
