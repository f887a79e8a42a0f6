package document

import "strings"

// Nearest returns the name that a misspelt one most likely stands for, if any is close.
func Nearest(misspelt string, names []string) (nearest string, found bool) {
	limit := max(1, len(misspelt)/3)
	for _, name := range names {
		if len(misspelt) > len(name)+limit {
			continue
		}
		if d := distance(strings.ToLower(misspelt), strings.ToLower(name)); d <= limit {
			nearest, found, limit = name, true, d-1
		}
	}
	return nearest, found
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b string) int {
	d := make([][]int, len(a)+1)
	for i := range d {
		d[i] = make([]int, len(b)+1)
		for j := range d[i] {
			switch {
			case i == 0 || j == 0:
				d[i][j] = i + j
			case a[i-1] == b[j-1]:
				d[i][j] = d[i-1][j-1]
			default:
				d[i][j] = 1 + min(d[i-1][j], d[i][j-1], d[i-1][j-1])
				if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
					d[i][j] = min(d[i][j], 1+d[i-2][j-2])
				}
			}
		}
	}
	return d[len(a)][len(b)]
}
