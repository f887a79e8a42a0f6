package account

import (
	"context"
	"reflect"
)

// All makes a call for each of its pages, and gathers what pick takes from them. The call is a client's method.
func All[In, Out, Option, Item any](
	ctx context.Context, call func(context.Context, *In, ...Option) (*Out, error), input In, pick func(*Out) []Item,
) ([]Item, error) {
	var items []Item
	for {
		page, err := call(ctx, &input)
		if err != nil {
			return nil, err
		}
		items = append(items, pick(page)...)
		if !turnPage(reflect.ValueOf(&input).Elem(), reflect.ValueOf(page).Elem()) {
			return items, nil
		}
	}
}

// turnPage copies a page's token to the next request, by whichever names the service uses, and reports whether there was one.
func turnPage(input, page reflect.Value) bool {
	// A page that has a NextMarker only echoes the request in its Marker.
	for _, names := range [][2]string{
		{"NextToken", "NextToken"},
		{"PaginationToken", "PaginationToken"},
		{"NextMarker", "Marker"},
		{"Marker", "Marker"},
		{"ContinuationToken", "ContinuationToken"},
	} {
		if token := page.FieldByName(names[0]); token.IsValid() {
			input.FieldByName(names[1]).Set(token)
			return !token.IsNil() && token.Elem().String() != ""
		}
	}
	return false
}
