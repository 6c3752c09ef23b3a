package parquet

import (
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// These are the parts of the footer that scans use. Footers stay in memory between
// queries, and the library's own structures cannot tell a missing count from zero.

type fileMetadata struct {
	Schema       thrift.Slice[format.SchemaElement] `thrift:"2,required"`
	RowGroups    thrift.Slice[rowGroup]             `thrift:"4,required"`
	ColumnOrders thrift.Slice[format.ColumnOrder]   `thrift:"7,optional"`
	Encryption   format.EncryptionAlgorithm         `thrift:"8,optional"`
}

type rowGroup struct {
	Columns thrift.Slice[columnChunk] `thrift:"1,required"`
	NumRows int64                     `thrift:"3,required"`
}

type columnChunk struct {
	FilePath          string        `thrift:"1,optional"`
	MetaData          chunkMetadata `thrift:"3,optional"`
	OffsetIndexOffset int64         `thrift:"4,optional"`
	OffsetIndexLength int32         `thrift:"5,optional"`
	ColumnIndexOffset int64         `thrift:"6,optional"`
	ColumnIndexLength int32         `thrift:"7,optional"`
}

type chunkMetadata struct {
	Type                 format.Type             `thrift:"1,required"`
	Codec                format.CompressionCodec `thrift:"4,required"`
	NumValues            int64                   `thrift:"5,required"`
	TotalCompressedSize  int64                   `thrift:"7,required"`
	DataPageOffset       int64                   `thrift:"9,required"`
	DictionaryPageOffset int64                   `thrift:"11,optional"`
	Statistics           statistics              `thrift:"12,optional"`
}

type statistics struct {
	Max           []byte             `thrift:"1,optional"`
	Min           []byte             `thrift:"2,optional"`
	NullCount     thrift.Null[int64] `thrift:"3,optional"`
	DistinctCount int64              `thrift:"4,optional"`
	MaxValue      []byte             `thrift:"5,optional"`
	MinValue      []byte             `thrift:"6,optional"`
}
