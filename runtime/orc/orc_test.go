package orc

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sqlc-gen/sqlc-gen/internal/texttest"
	"github.com/sqlc-gen/sqlc-gen/internal/vectest"
	"github.com/sqlc-gen/sqlc-gen/runtime/files"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

type streams = map[int]string

func file(f testFile) texttest.File { return texttest.File{Format: Format, Text: f.String()} }

func typeOf(k kind, subtypes ...int) string {
	t := proto(typeKind, k)
	for _, id := range subtypes {
		t += proto(typeSubtypes, id)
	}
	return t
}

func nested(types []string, rows int, columns ...testColumn) testFile {
	return testFile{types: types, stripes: []testStripe{{rows: rows, columns: columns}}}
}

func single(k kind, rows int, s streams) testFile {
	return nested([]string{typeOf(k)}, rows, testColumn{streams: s})
}

func data(s string) testColumn { return testColumn{streams: streams{dataStream: s}} }

func version2(rows int, run string) testFile {
	return nested([]string{typeOf(longKind)}, rows, testColumn{streams: streams{dataStream: run}, encoding: proto(encodingKind, version2Encoding)})
}

func timestamps(k kind, zone string, seconds int64, nanos uint64) testFile {
	f := single(k, 1, streams{dataStream: signed(seconds), secondaryStream: unsigned(nanos)})
	f.stripes[0].zone = zone
	return f
}

func decimals(precision int, values string, scales ...int64) testFile {
	f := single(decimalKind, len(scales), streams{dataStream: values, secondaryStream: signed(scales...)})
	f.types[0] += proto(typePrecision, precision, typeScale, 2)
	return f
}

func coded(size int, codes ...uint64) testFile {
	return nested([]string{typeOf(stringKind)}, len(codes), testColumn{
		streams:  streams{dataStream: unsigned(codes...), dictionaryStream: "noyes", lengthStream: unsigned(2, 3)},
		encoding: proto(encodingKind, dictionaryEncoding, encodingDictionarySize, size),
	})
}

func withFooter(f testFile, pairs ...any) testFile {
	f.footer = proto(pairs...)
	return f
}

// complexFile has three rows, of which the second is NULL as a whole.
var complexFile = nested(
	[]string{
		typeOf(structKind, 1, 5) + proto(typeNames, "m", typeNames, "u"),
		typeOf(mapKind, 2, 3), typeOf(stringKind), typeOf(listKind, 4), typeOf(byteKind),
		typeOf(unionKind, 6, 7), typeOf(booleanKind), typeOf(floatKind),
	}, 3,
	testColumn{streams: streams{presentStream: octets(0b1010_0000)}},
	testColumn{streams: streams{lengthStream: unsigned(2, 0)}},
	testColumn{streams: streams{lengthStream: unsigned(1, 2), dataStream: "aé"}},
	testColumn{streams: streams{presentStream: octets(0b0100_0000), lengthStream: unsigned(3)}},
	data("\x00\xff"), data(octets(1, 0)), data(octets(0x80)), data("\x00\x00\xc0\x3f"),
)

const (
	bigints    = "value BIGINT\n"
	localTimes = "value TIMESTAMP\n"
	day        = 86400
)

var cases = []struct {
	name string
	file testFile
	want string
}{
	{"nested", complexFile, "m MAP(VARCHAR, TINYINT[]), u STRUCT(member0 BOOLEAN, member1 FLOAT)\n" +
		"{a=NULL, é=[-1, -1, -1]}|{'member0': NULL, 'member1': 1.5}\n∅|∅\n{}|{'member0': true, 'member1': NULL}"},
	{"version 1 run", single(longKind, 3, streams{dataStream: "\x00\xfe\x14"}), bigints + "10\n8\n6"},
	{"short repeat", version2(3, "\x08\x01\x01"), bigints + "-129\n-129\n-129"},
	{"direct", version2(3, "\x44\x02\x2b\x80"), bigints + "-1\n1\n-4"},
	{"64 bits", version2(1, "\x7e\x00"+strings.Repeat("\xff", 8)), bigints + "-9223372036854775808"},
	{"patched", version2(3, "\x86\x02\x03\x21\x85\x12\x30\x8c"), bigints + "-4\n-3\n46"},
	{"falling deltas", version2(4, "\xc6\x03\x14\x01\x23"), bigints + "10\n9\n7\n4"},
	{"fixed delta", version2(3, "\xc0\x02\x02\x06"), bigints + "1\n4\n7"},
	{"dictionary", coded(2, 1, 0, 1), "value VARCHAR\nyes\nno\nyes"},
	{"only NULLs", single(stringKind, 2, streams{presentStream: octets(0)}), "value VARCHAR\n∅\n∅"},
	{"decimal scales", decimals(5, "\x02\x1d\xfa\x01", 0, 2, 3), "value DECIMAL(5,2)\n1.00\n-0.15\n0.13"},
	{"wide decimal", decimals(38, "\x81"+strings.Repeat("\x80", 9)+"\x01", 2), "value DECIMAL(38,2)\n-5902958103587056517.13"},

	{"no zone", timestamps(timestampKind, "", 1, 5<<3|7), localTimes + "2015-01-01 00:00:01.5"},
	{"summer time", timestamps(timestampKind, "America/New_York", 181*day, 0), localTimes + "2015-07-01 01:00:00"},
	{"instant", timestamps(instantKind, "America/New_York", 181*day, 0), "value TIMESTAMP WITH TIME ZONE\n2015-07-01 00:00:00+00"},
	{"before 1970", timestamps(timestampKind, "UTC", -16437*day, 5<<3|7), localTimes + "1969-12-30 23:59:59.5"},
	{"Java before 1900", timestamps(timestampKind, "America/New_York", -78527*day, 0), localTimes + "1800-01-01 00:00:00"},
	{"Spark's TIMESTAMP_NTZ", nested([]string{typeOf(longKind) + proto(typeAttributes, proto(attributeKey, "spark.sql.catalyst.type", attributeValue, "timestamp_ntz"))},
		1, data(signed(1))), localTimes + "1970-01-01 00:00:00.000001"},
	{"Julian", single(dateKind, 3, streams{dataStream: signed(-719164, -141428, -141427)}), "value DATE\n0001-01-01\n1582-10-04\n1582-10-15"},
	{"Gregorian", withFooter(single(dateKind, 1, streams{dataStream: signed(-719162)}), footerCalendar, gregorianCalendar), "value DATE\n0001-01-01"},

	{"unknown zone", timestamps(timestampKind, "Mars/Tharsis", 0, 0), `unknown time zone "Mars/Tharsis"`},
	{"encrypted", withFooter(coded(2, 0), footerEncryption, ""), "an encrypted ORC file is not supported"},
	{"cycle", nested([]string{typeOf(listKind, 0)}, 0), errFooter.Error()},
	{"lying rows", single(intKind, 1<<50, streams{dataStream: signed(1)}), errShort.Error()},
	{"lying dictionary", coded(1<<40, 0), errShort.Error()},
	{"lying length", single(binaryKind, 1, streams{lengthStream: unsigned(400 << 20), dataStream: "x"}), errShort.Error()},
	{"endless list", nested([]string{typeOf(listKind, 1), typeOf(structKind)}, 1, testColumn{streams: streams{lengthStream: unsigned(math.MaxUint64)}}, testColumn{}), errTooLarge.Error()},
	{"no such code", coded(2, 2), "a value is not in its dictionary"},
	{"wide SMALLINT", single(shortKind, 1, streams{dataStream: signed(1 << 15)}), errBadValue.Error()},
	{"long decimal", decimals(2, "\x02", 0), errBadValue.Error()},
	{"split character", single(stringKind, 2, streams{lengthStream: unsigned(1, 1), dataStream: "é"}), "a string is not UTF-8"},
}

func TestFiles(t *testing.T) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			for _, c.file.chunk = range []int{0, 1, 5} {
				file(c.file).Expect(t, c.want)
			}
		})
	}
}

func TestColumnsOfOldHive(t *testing.T) {
	f := file(nested([]string{typeOf(structKind, 1, 2) + proto(typeNames, "_col0", typeNames, "_col1"), typeOf(intKind), typeOf(intKind)},
		1, testColumn{}, data(signed(1)), data(signed(2))))
	f.Columns = []vec.Field{{Name: "id", Type: vec.BigInt.Type()}}
	f.Expect(t, "id BIGINT\n1")
	f.Columns[0].Name = "_col1"
	f.Expect(t, "_col1 BIGINT\n2")
}

const stripeLength = 5000

// counting has three stripes that count from 0, with NULL for each eighth number.
func counting() (f testFile, want []string) {
	f = testFile{types: []string{typeOf(longKind)}, chunk: 1000}
	for first := 0; first < 3*stripeLength; first += stripeLength {
		var values []int64
		for x := first; x < first+stripeLength; x++ {
			if want = append(want, "∅"); x%8 != 7 {
				values, want[x] = append(values, int64(x)), fmt.Sprint(x)
			}
		}
		f.stripes = append(f.stripes, testStripe{rows: stripeLength, columns: []testColumn{{
			streams:    streams{dataStream: signed(values...), presentStream: octets(slices.Repeat([]byte{0xfe}, stripeLength/8)...)},
			statistics: proto(statisticsIntegers, proto(rangeMinimum, 2*first, rangeMaximum, 2*(first+stripeLength-2))),
		}}})
	}
	return f, want
}

func TestSplits(t *testing.T) {
	contents, want := counting()
	f := file(contents)
	for _, f.SplitBytes = range []int64{0, 1000, 20000} {
		f.Expect(t, bigints+strings.Join(want, "\n"))
	}
}

func countingTable(t *testing.T) *files.Table {
	f, _ := counting()
	table, err := files.Open(t.Context(), files.Definition{Format: "orc", Paths: []string{files.Stdin}},
		files.Config{Formats: files.Formats{Format}, Stdin: strings.NewReader(f.String())})
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestStripesAreSkipped(t *testing.T) {
	table := countingTable(t)
	rows, err := vectest.ReadRows(t.Context(), table, table.Fields(), vec.ScanRequest{
		Filtered: []int{0},
		MayMatch: func(_ int, lo, hi vec.Value) bool { return lo.Int <= 7000 && 7000 <= hi.Int },
		// The stripes have NULLs, so this must not be asked.
		MayMatchNotNull: func(int, vec.Value, vec.Value) bool { return false },
	})
	if err != nil || len(rows) != stripeLength || rows[0][0].Int != stripeLength {
		t.Errorf("got %d rows and %v; want the second stripe", len(rows), err)
	}
}

func TestColumnAskedForLate(t *testing.T) {
	scanner, err := countingTable(t).Scan(t.Context(), &vec.ScanRequest{Columns: []int{0}, Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	r, out := scanner.NewReader(), vec.Vector{}
	for _, step := range []func() (int, error){r.NextMorsel, r.NextBatch, r.NextBatch, r.NextBatch} {
		if _, err := step(); err != nil {
			t.Fatal(err)
		}
	}
	if err := r.Column(0, []int32{1, 7}, &out); err != nil || scanner.Close() != nil || out.Ints[0] != 2*vec.BatchSize+1 || !out.IsNull(1) {
		t.Errorf("got %v and %v", out.Data, err)
	}
}

func TestBounds(t *testing.T) {
	double := func(id byte, x float64) string {
		return string(binary.LittleEndian.AppendUint64([]byte{id<<3 | 1}, math.Float64bits(x)))
	}
	texts := proto(rangeMinimum, "1.5", rangeMaximum, "2")
	for _, c := range []struct {
		typ        vec.Type
		version    uint64
		statistics string
		want       string
	}{
		{vec.Varchar.Type(), 1, proto(statisticsStrings, texts), "1.5 2"},
		{vec.Varchar.Type(), 0, proto(statisticsStrings, texts), "none"},
		{vec.Varchar.Type(), 9, proto(statisticsStrings, proto(rangeMinimum, "a")), "none"},
		{vec.DecimalOf(5, 1), 7, proto(statisticsDecimals, texts), "15 20"},
		{vec.DecimalOf(5, 1), 6, proto(statisticsDecimals, texts), "none"},
		{vec.Date.Type(), 9, proto(statisticsDates, proto(rangeMinimum, 1, rangeMaximum, 2)), "-1 1"},
		{vec.Timestamp.Type(), 9, proto(statisticsTimestamps, proto(rangeMinimumUTC, 0, rangeMaximumUTC, 2)), "-86400000000 86400001000"},
		{vec.Double.Type(), 9, proto(statisticsDoubles, double(rangeMinimum, 1)+double(rangeMaximum, math.NaN())), "none"},
	} {
		got := "none"
		if lo, hi, ok := (&footer{writerVersion: c.version, byJava: true}).bounds(&node{typ: c.typ}, message(c.statistics)); ok && lo.Str != "" {
			got = lo.Str + " " + hi.Str
		} else if ok {
			got = fmt.Sprint(lo.Int, hi.Int)
		}
		if got != c.want {
			t.Errorf("%s of writer version %d: got %s, want %s", c.typ, c.version, got, c.want)
		}
	}
}

func TestDamage(t *testing.T) { file(complexFile).CheckDamage(t) }

func FuzzRead(f *testing.F) {
	for i, c := range cases {
		c.file.chunk = i % 2 * 64
		f.Add(c.file.String())
	}
	f.Fuzz(func(t *testing.T, text string) { texttest.File{Format: Format, Text: text}.CheckSound(t) })
}

// FuzzStreams spends its time on values, which a change to a whole file seldom reaches.
func FuzzStreams(f *testing.F) {
	for _, c := range cases {
		if columns := c.file.stripes[0].columns; len(columns) == 1 {
			s := columns[0].streams
			f.Add(uint8(message(c.file.types[0]).number(typeKind)), columns[0].encoding, s[presentStream], s[dataStream], s[lengthStream]+s[secondaryStream])
		}
	}
	f.Fuzz(func(t *testing.T, k uint8, encoding, present, values, second string) {
		s := streams{presentStream: present, dataStream: values, dictionaryStream: values, lengthStream: second, secondaryStream: second}
		file(nested([]string{typeOf(kind(k))}, 3, testColumn{streams: s, encoding: encoding})).CheckSound(t)
	})
}
