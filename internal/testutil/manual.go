package testutil

import "regexp"

// Examples returns the text of a Markdown page's code blocks in a language.
func Examples(page, language string) []string {
	var texts []string
	for _, block := range regexp.MustCompile("(?ms)^```"+language+"\n(.*?)^```$").FindAllStringSubmatch(page, -1) {
		texts = append(texts, block[1])
	}
	return texts
}
