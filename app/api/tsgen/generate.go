package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"
	"time"

	"aocitray/app/api"
	"aocitray/backend/state"
)

// generator turns Go types into TypeScript ones, as encoding/json would write their values.
type generator struct {
	// root is the top of the checkout, where the sources of constants are read.
	root string
	// declared holds the body of each named type that has been met.
	declared map[string]string
}

func generate(root string) string {
	g := generator{root: root, declared: map[string]string{}}
	var out strings.Builder
	out.WriteString("// Generated from the Go API by `go run ./build generate`. Do not edit.\n\nexport interface Operations {\n")
	operations := api.Operations()
	for _, name := range slices.Sorted(maps.Keys(operations)) {
		request, response := g.typeOf(operations[name].Request), g.typeOf(operations[name].Response)
		fmt.Fprintf(&out, "  '%s': { request: %s; response: %s }\n", name, request, response)
	}
	out.WriteString("}\n")
	for _, name := range slices.Sorted(maps.Keys(g.declared)) {
		fmt.Fprintf(&out, "\nexport type %s = %s\n", name, g.declared[name])
	}
	looks, _ := json.Marshal(state.Looks())
	fmt.Fprintf(&out, "\nexport const stateLooks = %s as const\n", looks)
	return out.String()
}

func (g generator) typeOf(t reflect.Type) string {
	switch t {
	case reflect.TypeFor[time.Time](), reflect.TypeFor[[]byte]():
		return "string"
	case reflect.TypeFor[json.RawMessage]():
		return "unknown"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return g.typeOf(t.Elem()) + " | null"
	case reflect.Slice:
		return "Array<" + g.typeOf(t.Elem()) + "> | null"
	case reflect.Map:
		return "Record<string, " + g.typeOf(t.Elem()) + "> | null"
	case reflect.Struct:
		return g.declare(t, func() string { return cmp.Or(g.object(t), "Record<string, never>") })
	case reflect.String:
		if values := constantsOf(g.root, t); len(values) > 0 {
			return g.declare(t, func() string { return "'" + strings.Join(values, "' | '") + "'" })
		}
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Interface:
		return "unknown"
	default:
		return "number"
	}
}

// declare returns a type's name, and works out its body the first time. A type without a name is its body.
func (g generator) declare(t reflect.Type, body func() string) string {
	if t.Name() == "" {
		return body()
	}
	name := nameOf(t)
	if _, begun := g.declared[name]; !begun {
		// The name is entered first, so that a type that holds itself does not recurse for ever.
		g.declared[name] = ""
		g.declared[name] = body()
	}
	return name
}

// nameOf puts the package before a type's name, as in StoreRun, unless the name begins with it anyway.
func nameOf(t reflect.Type) string {
	pkg := path.Base(t.PkgPath())
	if pkg == "api" || strings.HasPrefix(strings.ToLower(t.Name()), pkg) {
		return t.Name()
	}
	return strings.ToUpper(pkg[:1]) + pkg[1:] + t.Name()
}

// object joins a struct's embedded types and its own fields.
func (g generator) object(t reflect.Type) string {
	var parts []string
	var fields strings.Builder
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			parts = append(parts, g.typeOf(field.Type))
		case !field.IsExported() || name == "-":
			continue
		case strings.Contains(options, "omit"):
			fmt.Fprintf(&fields, "  %s?: %s\n", cmp.Or(name, field.Name), strings.TrimSuffix(g.typeOf(field.Type), " | null"))
		default:
			fmt.Fprintf(&fields, "  %s: %s\n", cmp.Or(name, field.Name), g.typeOf(field.Type))
		}
	}
	if fields.Len() > 0 {
		parts = append(parts, "{\n"+fields.String()+"}")
	}
	return strings.Join(parts, " & ")
}
