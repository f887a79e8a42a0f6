package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strings"

	"slipway/internal/installconfig"
	"slipway/internal/schema"
)

// installConfigSchema derives the schema from our own types, whose source is in dir.
func installConfigSchema(dir string) ([]byte, error) {
	comments, err := fieldComments(dir)
	if err != nil {
		return nil, err
	}
	root := reflect.TypeFor[installconfig.Config]()
	s := schema.FromType(root)
	s.Description = "An install-config.yaml describes the cluster to install."
	schema.EditFields(s, root, func(name string, field schema.Field, property *schema.Schema) {
		// A comment starts with the field's Go name, which users never see.
		property.Description = strings.Replace(comments[field.Owner.Name()+"."+field.Name], field.Name, name, 1)
	})
	s.Required = []string{"apiVersion", "metadata", "baseDomain", "platform"}
	schema.Edit(s, []string{"metadata"}, func(s *schema.Schema) { s.Required = []string{"name"} })
	data, err := json.MarshalIndent(s, "", "  ")
	return append(data, '\n'), err
}

// fieldComments returns the comment above each struct field in a package, by Type.Field.
func fieldComments(dir string) (map[string]string, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	comments := map[string]string{}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for node := range ast.Preorder(file) {
			if declared, ok := node.(*ast.TypeSpec); ok {
				addComments(comments, declared)
			}
		}
	}
	return comments, nil
}

func addComments(comments map[string]string, declared *ast.TypeSpec) {
	structure, ok := declared.Type.(*ast.StructType)
	if !ok {
		return
	}
	for _, field := range structure.Fields.List {
		for _, name := range field.Names {
			comments[declared.Name.Name+"."+name.Name] = strings.Join(strings.Fields(field.Doc.Text()), " ")
		}
	}
}
