package orc

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

type fieldID = protowire.Number

// The fields of orc_proto.proto that are read.
const (
	postscriptFooterLength   = 1
	postscriptCompression    = 2
	postscriptChunkSize      = 3
	postscriptVersion        = 4
	postscriptMetadataLength = 5
	postscriptWriterVersion  = 6

	footerStripes    = 3
	footerTypes      = 4
	footerRows       = 6
	footerStatistics = 7
	footerWriter     = 9
	footerEncryption = 10
	footerCalendar   = 11

	stripeOffset       = 1
	stripeIndexLength  = 2
	stripeDataLength   = 3
	stripeFooterLength = 4
	stripeRows         = 5

	typeKind       = 1
	typeSubtypes   = 2
	typeNames      = 3
	typePrecision  = 5
	typeScale      = 6
	typeAttributes = 7

	attributeKey   = 1
	attributeValue = 2

	stripeFooterStreams   = 1
	stripeFooterEncodings = 2
	stripeFooterZone      = 3

	streamKind   = 1
	streamColumn = 2
	streamLength = 3

	encodingKind           = 1
	encodingDictionarySize = 2

	metadataStripes         = 1
	stripeStatisticsColumns = 1

	statisticsValues     = 1
	statisticsIntegers   = 2
	statisticsDoubles    = 3
	statisticsStrings    = 4
	statisticsDecimals   = 6
	statisticsDates      = 7
	statisticsTimestamps = 9
	statisticsHasNull    = 10

	rangeMinimum    = 1
	rangeMaximum    = 2
	rangeMinimumUTC = 3
	rangeMaximumUTC = 4
)

// message is an encoded protocol buffer, read in place: a footer takes no more memory than its bytes.
// What follows a malformed field is not seen, so a message that matters is first checked with valid.
type message []byte

// field has a number, or the bytes of a string or a message.
type field struct {
	id     fieldID
	number uint64
	bytes  message
}

// next returns the first field and its length, which is negative if it is malformed.
func (m message) next() (field, int) {
	id, kind, length := protowire.ConsumeField(m)
	if length < 0 {
		return field{}, length
	}
	f := field{id: id}
	_, _, tag := protowire.ConsumeTag(m)
	switch kind {
	case protowire.VarintType:
		f.number, _ = protowire.ConsumeVarint(m[tag:])
	case protowire.Fixed64Type:
		f.number, _ = protowire.ConsumeFixed64(m[tag:])
	case protowire.BytesType:
		f.bytes, _ = protowire.ConsumeBytes(m[tag:])
	}
	return f, length
}

func (m message) valid() bool {
	for len(m) > 0 {
		_, length := m.next()
		if length < 0 {
			return false
		}
		m = m[length:]
	}
	return true
}

func (m message) all(id fieldID) iter.Seq[field] {
	return func(yield func(field) bool) {
		for f, length := m.next(); length > 0 && (f.id != id || yield(f)); f, length = m.next() {
			m = m[length:]
		}
	}
}

func (m message) find(id fieldID) (field, bool) {
	for f := range m.all(id) {
		return f, true
	}
	return field{}, false
}

func (m message) number(id fieldID) uint64 {
	f, _ := m.find(id)
	return f.number
}

// size is number for a count or an offset. It is capped, so that a few of them add up without overflow.
func (m message) size(id fieldID) int64 { return int64(min(m.number(id), 1<<60)) }

func (m message) bytes(id fieldID) message {
	f, _ := m.find(id)
	return f.bytes
}

// list returns a repeated field's messages or strings, as far as maxTypes and one more.
func (m message) list(id fieldID) (list []message) {
	for f := range m.all(id) {
		if list = append(list, f.bytes); len(list) > maxTypes {
			break
		}
	}
	return list
}

// numbers is list for numbers, which may be packed.
func (m message) numbers(id fieldID) (list []uint64) {
	for f := range m.all(id) {
		if f.bytes == nil && len(list) <= maxTypes {
			list = append(list, f.number)
		}
		for x, n := protowire.ConsumeVarint(f.bytes); n > 0 && len(list) <= maxTypes; x, n = protowire.ConsumeVarint(f.bytes) {
			list, f.bytes = append(list, x), f.bytes[n:]
		}
	}
	return list
}
