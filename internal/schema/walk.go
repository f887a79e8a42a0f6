package schema

// Edit changes the schema that a path of property names leads to, passing
// through lists on the way. It does nothing where the path leads nowhere.
func Edit(s *Schema, path []string, change func(*Schema)) {
	if len(path) == 0 {
		change(s)
		return
	}
	properties := Element(s).Properties
	if property, found := properties[path[0]]; found {
		Edit(&property, path[1:], change)
		properties[path[0]] = property
	}
}

// EditAll changes a schema and every one below it.
func EditAll(s *Schema, change func(*Schema)) {
	change(s)
	for name, property := range s.Properties {
		EditAll(&property, change)
		s.Properties[name] = property
	}
	if inner := Contained(s); inner != nil {
		EditAll(inner, change)
	}
}

// Contained returns the schema of a list's items or a map's values, and otherwise nil.
func Contained(s *Schema) *Schema {
	switch {
	case s.Items != nil:
		return s.Items.Schema
	case s.AdditionalProperties != nil:
		return s.AdditionalProperties.Schema
	default:
		return nil
	}
}

// Element returns what lies inside any number of lists and maps.
func Element(s *Schema) *Schema {
	if inner := Contained(s); inner != nil {
		return Element(inner)
	}
	return s
}
