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

type generator struct {
	root     string
	declared map[string]string
}

func generate(root string) string {
	g := generator{root: root, declared: map[string]string{}}
	var out strings.Builder
	out.WriteString("// Generated from the Go API by `go run ./build generate`. Do not edit.\n\nexport interface Operations {\n")
	operations := api.Operations()
	for _, name := range slices.Sorted(maps.Keys(operations)) {
		fmt.Fprintf(&out, "  '%s': { request: %s; response: %s }\n", name, g.typeOf(operations[name].Request), g.typeOf(operations[name].Response))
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
	}
	return "number"
}

// declare names a type after its package, such as StoreStatus, since many packages have a Status.
func (g generator) declare(t reflect.Type, body func() string) string {
	if t.Name() == "" {
		return body()
	}
	name := t.Name()
	if pkg := path.Base(t.PkgPath()); pkg != "api" && !strings.HasPrefix(strings.ToLower(name), pkg) {
		name = strings.ToUpper(pkg[:1]) + pkg[1:] + name
	}
	if _, begun := g.declared[name]; !begun {
		g.declared[name] = ""
		g.declared[name] = body()
	}
	return name
}

func (g generator) object(t reflect.Type) string {
	var parts []string
	var fields strings.Builder
	for field := range t.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			parts = append(parts, g.typeOf(field.Type))
		case !field.IsExported() || name == "-":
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
