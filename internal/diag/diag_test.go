package diag

import "testing"

func TestErrListsErrorsInFileOrder(t *testing.T) {
	list := List{
		{Position: Position{"b.yaml", 2, 0}, Severity: Error, Problem: "is not YAML"},
		{Position: Position{"a.yaml", 10, 3}, Severity: Error, Field: "spec.size", Problem: "is negative", Fix: "use 0 or more"},
		{Position: Position{"a.yaml", 1, 1}, Severity: Warning, Problem: "is unusual"},
		{Position: Position{File: "a.yaml"}, Severity: Error, Problem: "is too large"},
	}
	want := "a.yaml: is too large\na.yaml:10:3: spec.size: is negative; use 0 or more\nb.yaml:2: is not YAML"
	if got := list.Err().Error(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestWarningsAloneAreNoError(t *testing.T) {
	if err := (List{{Severity: Warning, Problem: "is unusual"}}).Err(); err != nil {
		t.Errorf("got %v", err)
	}
}
