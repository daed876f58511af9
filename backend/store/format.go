package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"aocitray/backend/fault"
)

// object is a JSON object whose fields no Go type has sorted out.
type object = map[string]any

// A migration changes a document from one format to the next.
type migration func(document object)

// migrations lists each document's steps, oldest first. A document's format is one more than
// the number of its steps, so one that is not listed is at format 1.
//
// A new field needs no step. One that is renamed, removed or given another meaning does:
// append a step, and never change an earlier one.
var migrations = map[string][]migration{}

// format is the one that this release writes. A higher one is refused untouched.
func (d *Doc[T]) format() int { return 1 + len(d.migrations) }

// decoded is a document as it was read.
type decoded[T any] struct {
	value T
	// text is the whole document in today's format, with the fields that T does not have.
	text []byte
	// format is the one it was stored in.
	format int
}

// decode returns the fresh value with an error.
func (d *Doc[T]) decode(data []byte) (decoded[T], error) {
	failed := decoded[T]{value: d.fresh()}
	// Notepad may add a byte order mark, or save as UTF-16.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	var head *struct {
		Format int `json:"format"`
	}
	if json.Unmarshal(text, &head) != nil || head == nil {
		return failed, errDamaged
	}
	stored := max(head.Format, 1)
	if stored > d.format() {
		return failed, fault.New(fault.DataNewer, "path", d.Path(), "version", stored)
	}
	text, err := d.migrate(text, stored)
	if err != nil {
		return failed, err
	}
	value := d.fresh()
	if json.Unmarshal(text, &value) != nil {
		return failed, errDamaged
	}
	dropNulls(reflect.ValueOf(&value).Elem(), reflect.ValueOf(d.fresh()))
	return decoded[T]{value: value, text: text, format: stored}, nil
}

func (d *Doc[T]) migrate(text []byte, from int) ([]byte, error) {
	if from == d.format() {
		return text, nil
	}
	document, err := parseObject(text)
	if err != nil {
		return nil, err
	}
	for _, step := range d.migrations[from-1:] {
		step(document)
	}
	document["format"] = d.format()
	return json.Marshal(document)
}

// parseObject keeps numbers as they are written, since a float64 would round the large ones.
func parseObject(text []byte) (object, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var document object
	err := decoder.Decode(&document)
	return document, err
}

// dropNulls makes a null mean the same as a field that is left out. Without it, a null would
// take away a map that fresh promised, or put a nil among the values of one.
func dropNulls(document, fresh reflect.Value) {
	for i := range document.NumField() {
		field := document.Field(i)
		if field.Kind() == reflect.Map && field.IsNil() && field.CanSet() {
			field.Set(fresh.Field(i))
		}
	}
	dropNilEntries(document)
}

func dropNilEntries(value reflect.Value) {
	if !value.CanInterface() {
		return // JSON never fills a field that is not exported.
	}
	switch value.Kind() {
	case reflect.Struct:
		for i := range value.NumField() {
			dropNilEntries(value.Field(i))
		}
	case reflect.Map:
		for key, entry := range value.Seq2() {
			canBeNil := entry.Kind() == reflect.Map || entry.Kind() == reflect.Pointer
			if canBeNil && entry.IsNil() {
				value.SetMapIndex(key, reflect.Value{})
			}
			dropNilEntries(entry)
		}
	default:
	}
}

func (d *Doc[T]) encode(value T) ([]byte, error) {
	fields, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return nil, err
	}
	return withFormat(fields, d.format()), nil
}

// withFormat puts "format" before the other fields of an indented object.
func withFormat(fields []byte, format int) []byte {
	if string(fields) == "{}" {
		return fmt.Appendf(nil, "{\n  \"format\": %d\n}\n", format)
	}
	return fmt.Appendf(nil, "{\n  \"format\": %d,%s\n", format, fields[1:])
}
