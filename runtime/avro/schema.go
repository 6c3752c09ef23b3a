package avro

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/twmb/avro"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/spell"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// shape is how a value is laid out in bytes.
type shape uint8

const (
	fixed    shape = iota // size bytes
	varint                // a zigzag number
	counted               // a length, and as many bytes
	record                // each child in turn
	blocks                // counted runs of the one child: an array, or a map's entries
	optional              // a branch's number and its value, where at most one branch is not null
	union                 // the same with more, which is read as a struct
)

// node is a type of the schema.
type node struct {
	typ      vec.Type
	shape    shape
	size     int
	children []*node
	// read decodes a value that is fixed, a varint or counted.
	read func(*cursor) vec.Value
	// symbols are an enum's.
	symbols *vec.Dict
}

var null = &node{read: func(*cursor) vec.Value { return vec.NullValue }}

// parseSchema returns the record that a row is. A schema of another type is its one column.
func parseSchema(text string) (*node, error) {
	schema, err := avro.Parse(text, avro.WithLaxNames(func(string) error { return nil }))
	if err != nil {
		return nil, damaged("its schema is not valid: " + fmt.Sprintf("%.200q", err))
	}
	c := compiler{named: map[string]*avro.SchemaNode{}, open: map[*avro.SchemaNode]bool{}}
	root := schema.Root()
	c.declare(root)
	row, err := c.compile(root, "")
	if err != nil || row.shape == record {
		return row, err
	}
	return recordOf([]string{"value"}, row), nil
}

// compiler turns a parsed schema into nodes.
type compiler struct {
	named map[string]*avro.SchemaNode
	// open holds the types that enclose the current one.
	open  map[*avro.SchemaNode]bool
	types int
}

func fullName(namespace, name string) string {
	if namespace == "" || strings.Contains(name, ".") {
		return name
	}
	return namespace + "." + name
}

func parts(s *avro.SchemaNode) (inner []*avro.SchemaNode) {
	switch s.Type {
	case "array":
		return []*avro.SchemaNode{s.Items}
	case "map":
		return []*avro.SchemaNode{s.Values}
	case "record", "error":
		for i := range s.Fields {
			inner = append(inner, &s.Fields[i].Type)
		}
	case "union":
		for i := range s.Branches {
			inner = append(inner, &s.Branches[i])
		}
	}
	return inner
}

func isNamed(s *avro.SchemaNode) bool {
	return slices.Contains([]string{"record", "error", "enum", "fixed"}, s.Type)
}

func (c *compiler) declare(s *avro.SchemaNode) {
	if isNamed(s) {
		c.named[fullName(s.Namespace, s.Name)] = s
	}
	for _, part := range parts(s) {
		c.declare(part)
	}
}

func (c *compiler) compile(s *avro.SchemaNode, namespace string) (*node, error) {
	switch c.types++; {
	case c.open[s]:
		return nil, fmt.Errorf("the recursive Avro type %s is not supported", spell.Quote(s.Name))
	case c.types > maxTypes || len(c.open) > maxNesting:
		return nil, fmt.Errorf("the schema is past the limit of %d types or %d levels", maxTypes, maxNesting)
	}
	c.open[s] = true
	defer delete(c.open, s)
	if isNamed(s) {
		full := fullName(s.Namespace, s.Name)
		namespace = full[:max(0, strings.LastIndexByte(full, '.'))]
	}
	var children []*node
	for _, part := range parts(s) {
		child, err := c.compile(part, namespace)
		if err != nil {
			return nil, err
		}
		children = append(children, child)
	}
	if n := nodeOf(s, children); n != nil {
		return n, nil
	}
	for _, name := range []string{fullName(namespace, s.Type), strings.TrimPrefix(s.Type, ".")} {
		if target := c.named[name]; target != nil {
			return c.compile(target, namespace)
		}
	}
	return nil, damaged("its schema does not define " + spell.Quote(s.Type))
}

// nodeOf returns nil for a reference to a named type.
func nodeOf(s *avro.SchemaNode, children []*node) *node {
	switch s.Type {
	case "array":
		return &node{typ: vec.ListOf(children[0].typ), shape: blocks, children: children}
	case "map":
		entry := recordOf([]string{"key", "value"}, leafOf(&avro.SchemaNode{Type: "string"}), children[0])
		return &node{typ: vec.MapOf(vec.Varchar.Type(), children[0].typ), shape: blocks, children: []*node{entry}}
	case "record", "error":
		names := make([]string, len(s.Fields))
		for i := range s.Fields {
			names[i] = s.Fields[i].Name
		}
		return recordOf(names, children...)
	case "union":
		return unionOf(children)
	}
	return leafOf(s)
}

func recordOf(names []string, members ...*node) *node {
	if len(members) == 0 { // SQL has no empty struct
		return &node{typ: vec.Boolean.Type(), read: func(*cursor) vec.Value { return vec.BoolValue(true) }}
	}
	fields := make([]vec.Field, len(members))
	for i, member := range members {
		fields[i] = vec.Field{Name: names[i], Type: member.typ}
	}
	return &node{typ: vec.StructOf(files.DistinctNames(fields)...), shape: record, children: members}
}

// unionOf names the members of a true union as Spark does.
func unionOf(branches []*node) *node {
	n := &node{shape: optional, children: branches}
	var members []vec.Field
	for _, branch := range branches {
		if branch != null {
			members = append(members, vec.Field{Name: "member" + strconv.Itoa(len(members)), Type: branch.typ})
			n.typ, n.symbols = branch.typ, branch.symbols
		}
	}
	if len(members) > 1 {
		n.typ, n.shape, n.symbols = vec.StructOf(members...), union, nil
	}
	return n
}
