package cloud

import "encoding/json"

// Answer is one thing that a cloud has settled, stored with all in the install-config that it depends on.
type Answer[T any] struct {
	Question string `json:"question"`
	Answer   T      `json:"answer"`
	// Open says that the question is new, and the answer yet to come.
	Open bool `json:"-"`
}

// Pose keeps the answer while the question stays the same. One that does not apply is forgotten.
func (a *Answer[T]) Pose(applies bool, parts ...any) {
	question, _ := json.Marshal(parts) // They come from the install-config, which is made of JSON's types.
	if !applies {
		*a = Answer[T]{}
	} else if string(question) != a.Question {
		*a = Answer[T]{Question: string(question), Open: true}
	}
}
