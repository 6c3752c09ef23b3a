package orc

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// kind is Type.Kind of orc_proto.proto.
type kind uint64

const (
	booleanKind kind = iota
	byteKind
	shortKind
	intKind
	longKind
	floatKind
	doubleKind
	stringKind
	binaryKind
	timestampKind
	listKind
	mapKind
	structKind
	unionKind
	decimalKind
	dateKind
	varcharKind
	charKind
	instantKind
)

var plainTypes = map[kind]vec.ID{
	booleanKind: vec.Boolean, byteKind: vec.TinyInt, shortKind: vec.SmallInt, intKind: vec.Integer, longKind: vec.BigInt,
	floatKind: vec.Float, doubleKind: vec.Double, binaryKind: vec.Blob,
	stringKind: vec.Varchar, varcharKind: vec.Varchar, charKind: vec.Varchar,
	dateKind: vec.Date, timestampKind: vec.Timestamp, instantKind: vec.TimestampTZ,
}

// unstatedScale is what the Java library gives to the decimals of Hive 0.11, which had neither precision nor scale.
const unstatedScale = 10

// node is a type of the schema. Streams and statistics name it by its id.
type node struct {
	id       int
	kind     kind
	typ      vec.Type
	children []*node
}

func (f *footer) readSchema(types []message) error {
	if len(types) > maxTypes {
		return fmt.Errorf("the schema is past the limit of %d types", maxTypes)
	}
	f.types = len(types)
	root, err := (&schemaReader{types: types}).read(0, 0)
	switch {
	case err != nil:
		return err
	case root.kind == structKind:
		f.root, f.columns, f.fields = root, root.children, root.typ.Fields
	default:
		f.columns, f.fields = []*node{root}, []vec.Field{{Name: "value", Type: root.typ}}
	}
	return nil
}

// schemaReader makes a tree of types that are listed parents first. Holding them to that order rules out cycles.
type schemaReader struct {
	types []message
	next  int
}

func (r *schemaReader) read(id uint64, depth int) (*node, error) {
	switch {
	case id != uint64(r.next) || r.next == len(r.types) || !r.types[id].valid():
		return nil, errFooter
	case depth > maxNesting:
		return nil, fmt.Errorf("the schema is past the limit of %d levels", maxNesting)
	}
	m := r.types[id]
	n := &node{id: r.next, kind: kind(m.number(typeKind))}
	r.next++
	for _, id := range m.numbers(typeSubtypes) {
		child, err := r.read(id, depth+1)
		if err != nil {
			return nil, err
		}
		n.children = append(n.children, child)
	}
	return n, n.setType(m)
}

func (n *node) setType(m message) error {
	id, plain := plainTypes[n.kind]
	names, precision, scale := m.list(typeNames), m.size(typePrecision), m.size(typeScale)
	switch count := len(n.children); {
	case n.kind > instantKind:
		return fmt.Errorf("ORC's type number %d is not supported", n.kind)
	case n.kind == longKind && count == 0 && sparkType(m) == "timestamp_ntz":
		n.typ = vec.Timestamp.Type()
	case plain && count == 0:
		n.typ = id.Type()
	case n.kind == decimalKind && count == 0 && precision == 0:
		n.typ = vec.DecimalOf(vec.MaxDecimalDigits, unstatedScale)
	case n.kind == decimalKind && count == 0 && scale <= precision && precision <= vec.MaxDecimalDigits:
		n.typ = vec.DecimalOf(int(precision), int(scale))
	case n.kind == listKind && count == 1:
		n.typ = vec.ListOf(n.children[0].typ)
	case n.kind == mapKind && count == 2:
		n.typ = vec.MapOf(n.children[0].typ, n.children[1].typ)
	case n.kind == structKind && count == 0: // SQL has no empty struct
		n.typ = vec.Boolean.Type()
	case n.kind == structKind && count == len(names):
		n.typ = n.structOf(func(i int) string { return strings.ToValidUTF8(string(names[i]), "\uFFFD") })
	case n.kind == unionKind && count > 0:
		n.typ = n.structOf(func(i int) string { return "member" + strconv.Itoa(i) })
	default:
		return errFooter
	}
	return nil
}

// sparkType returns the name by which Spark marks a type that ORC lacks.
func sparkType(m message) string {
	for attribute := range m.all(typeAttributes) {
		if string(attribute.bytes.bytes(attributeKey)) == "spark.sql.catalyst.type" {
			return string(attribute.bytes.bytes(attributeValue))
		}
	}
	return ""
}

func (n *node) structOf(name func(int) string) vec.Type {
	fields := make([]vec.Field, len(n.children))
	for i, child := range n.children {
		fields[i] = vec.Field{Name: name(i), Type: child.typ}
	}
	return vec.StructOf(files.DistinctNames(fields)...)
}
