package parquet

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// node is a column, or a part of a nested one, as the levels of its leaves describe it.
type node struct {
	typ vec.Type
	// defined is the definition level from which the value is not NULL.
	// A list or map has elements from the next level.
	defined uint32
	// required means that the value is there whenever its parent is.
	required bool
	// repetition is the level that marks a further element of this list or map.
	repetition uint32
	// children are a struct's members, or the element of a list or map.
	children []*node
	leaves   []*leaf
}

// leaf is a column as it is stored.
type leaf struct {
	name                         string // of the table's column, quoted
	path                         []string
	index                        int
	maxDefinition, maxRepetition uint32
	storage
}

// levels counts the optional or repeated fields, and the repeated ones, on the way to a field.
type levels struct{ definition, repetition uint32 }

// element is a schema element with its children.
type element struct {
	*format.SchemaElement
	children []*element
	path     []string
}

func (e *element) repeated() bool { return e.RepetitionType.V == format.Repeated }

func (e *element) converted(types ...deprecated.ConvertedType) bool {
	for _, t := range types {
		if e.ConvertedType.Valid && e.ConvertedType.V == t {
			return true
		}
	}
	return false
}

// parseElement takes one tree off the depth-first list of elements.
func parseElement(list *[]format.SchemaElement, parent *element) (*element, error) {
	if len(*list) == 0 {
		return nil, damaged("its schema is incomplete")
	}
	if parent != nil && len(parent.path) >= maxNesting {
		return nil, fmt.Errorf("the schema is nested beyond the limit of %d levels", maxNesting)
	}
	e := &element{SchemaElement: &(*list)[0]}
	if *list = (*list)[1:]; parent != nil {
		e.path = append(slices.Clip(parent.path), e.Name)
	}
	for range e.NumChildren.V {
		child, err := parseElement(list, e)
		if err != nil {
			return nil, err
		}
		e.children = append(e.children, child)
	}
	switch _, exists := plainTypes[e.Type.V]; {
	case e.children != nil:
	case parent == nil || !e.Type.Valid:
		return nil, fmt.Errorf("%q has no members, which is not supported in Parquet", e.Name)
	case !exists:
		return nil, damaged("%q has an unknown physical type", e.Name)
	}
	return e, nil
}

func (f *footer) readSchema() error {
	list := []format.SchemaElement(f.Schema)
	root, err := parseElement(&list, nil)
	if err != nil {
		return err
	}
	row := f.structNode(root, "", levels{})
	f.fields, f.columns = row.typ.Fields, row.children
	return nil
}

// fieldNode describes an element together with its own repetition.
func (f *footer) fieldNode(e *element, column string, at levels) *node {
	switch e.RepetitionType.V {
	case format.Repeated:
		return listNode(f.valueNode(e, column, at.inList()), at)
	case format.Optional:
		at.definition++
	}
	n := f.valueNode(e, column, at)
	n.required = e.RepetitionType.V == format.Required
	return n
}

func (at levels) inList() levels { return levels{at.definition + 1, at.repetition + 1} }

func listNode(item *node, at levels) *node {
	return &node{typ: vec.ListOf(item.typ), defined: at.definition, repetition: at.repetition + 1, children: []*node{item}, leaves: item.leaves}
}

// valueNode describes an element whose repetition is already counted. It follows
// the specification's rules for the lists and maps of older writers.
func (f *footer) valueNode(e *element, column string, at levels) *node {
	if e.children == nil {
		l := &leaf{column, e.path, len(f.leaves), at.definition, at.repetition, storageOf(e.SchemaElement)}
		f.leaves = append(f.leaves, l)
		return &node{typ: l.typ, defined: at.definition, leaves: []*leaf{l}}
	}
	_, isList := e.LogicalType.Value.(*format.ListType)
	_, isMap := e.LogicalType.Value.(*format.MapType)
	isList, isMap = isList || e.converted(deprecated.List), isMap || e.converted(deprecated.Map, deprecated.MapKeyValue)
	entry := e.children[0]
	switch {
	case len(e.children) > 1 || !entry.repeated() || !isList && !isMap:
		return f.structNode(e, column, at)
	case isMap && len(entry.children) == 2:
		pair := f.structNode(entry, column, at.inList())
		n := listNode(pair, at)
		n.typ = vec.MapOf(pair.children[0].typ, pair.children[1].typ)
		return n
	case len(entry.children) != 1 || entry.children[0].repeated() || entry.Name == "array" || entry.Name == e.Name+"_tuple":
		return listNode(f.valueNode(entry, column, at.inList()), at)
	}
	return listNode(f.fieldNode(entry.children[0], column, at.inList()), at)
}

func (f *footer) structNode(e *element, column string, at levels) *node {
	members := make([]vec.Field, len(e.children))
	for i, child := range e.children {
		members[i].Name = child.Name
	}
	n, first := &node{typ: vec.StructOf(files.DistinctNames(members)...), defined: at.definition}, len(f.leaves)
	for i, child := range e.children {
		member := &n.typ.Fields[i]
		n.children = append(n.children, f.fieldNode(child, cmp.Or(column, vec.QuoteName(member.Name)), at))
		member.Type = n.children[i].typ
	}
	n.leaves = f.leaves[first:]
	return n
}
