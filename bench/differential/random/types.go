package random

import "strings"

// class is a family of types that can stand for one another, or another symbol of forms.txt.
type class string

// classes is weighted by how often queries should meet each.
var classes = []class{
	"int", "int", "int", "int", "int", "int", "int", "text", "text", "text", "text", "decimal", "decimal", "float", "float",
	"bool", "bool", "date", "date", "timestamp", "time", "interval", "uuid", "blob", "ints", "texts", "struct",
}

// columnType says how to fill a column.
type columnType struct {
	name  string
	class class
	// formula makes a value of the integer #.
	formula string
	// extremes are spelled as text.
	extremes []string
}

// repeats reports whether the formula makes only a few values.
func (t columnType) repeats() bool { return strings.Contains(t.formula, "%") && t.class != "text" }

// commonTypes are in most tables, and rareTypes in some.
var commonTypes = []columnType{
	{"INTEGER", "int", "#", []string{"2147483647", "-2147483648", "65536", "-1"}},
	{"BIGINT", "int", "#", []string{"9223372036854775807", "-9223372036854775808", "4294967296", "9007199254740993"}},
	{"VARCHAR", "text", "['a', 'ab', 'B', 'abc', 'b a', ''][1 + abs(#) % 6] || repeat(CAST(# AS VARCHAR), CAST(abs(#) > 5 AS INTEGER))",
		[]string{"", " ", "é", "日本語", "a%_", "it's", "A\\b", " 12 ", "1e2", "-0.50", "2020-02-29", "true", "a,b,,c", "🙂x"}},
	{"DECIMAL(9,2)", "decimal", "# * 0.25", []string{"9999999.99", "-9999999.99", "0.01", "-0.5"}},
	{"DOUBLE", "float", "# / 4", []string{"nan", "inf", "-inf", "-0.0", "1e308", "5e-324", "0.1", "9007199254740992"}},
	{"DATE", "date", "DATE '2020-02-27' + CAST(# AS INTEGER)", []string{"0001-01-01", "9999-12-31", "1969-12-31", "2021-01-03", "2000-01-31"}},
}

var rareTypes = []columnType{
	{"BOOLEAN", "bool", "# % 2 = 0", []string{"true"}},
	{"TINYINT", "int", "# % 11", []string{"127", "-128"}},
	{"SMALLINT", "int", "# % 181", []string{"32767", "-32768", "256"}},
	{"BIGINT", "int", "# * 1000003", []string{"0", "1"}},
	{"HUGEINT", "int", "#", []string{"170141183460469231731687303715884105727", "-170141183460469231731687303715884105727", "18446744073709551616"}},
	{"UTINYINT", "int", "abs(#) % 16", []string{"255", "128"}},
	{"USMALLINT", "int", "abs(#) % 256", []string{"65535"}},
	{"UINTEGER", "int", "abs(#)", []string{"4294967295"}},
	{"UBIGINT", "int", "abs(#)", []string{"18446744073709551615", "9223372036854775808"}},
	{"DECIMAL(4,1)", "decimal", "# % 1000 * 0.5", []string{"999.9", "-999.9"}},
	{"DECIMAL(18,3)", "decimal", "# * 0.125", []string{"999999999999999.999", "-999999999999999.999"}},
	{"DECIMAL(30,4)", "decimal", "# * 1.5", []string{"99999999999999999999999999.9999", "-1844674407370955.1616", "0.0001"}},
	{"FLOAT", "float", "# / 2", []string{"nan", "inf", "3e38", "0.1", "16777216"}},
	{"VARCHAR", "text", "'a long prefix in common ' || CAST(# AS VARCHAR) || repeat('ab', abs(#) % 9)", []string{"a long prefix in common", "a"}},
	{"VARCHAR", "text", "CAST(# AS VARCHAR)", []string{"", "x", "1.5"}},
	{"TIMESTAMP", "timestamp", "TIMESTAMP '2020-02-27 00:00:00' + to_minutes(# * 450)",
		[]string{"0001-01-01 00:00:00", "9999-12-31 23:59:59.999999", "1969-12-31 23:59:59.5", "2021-03-28 01:30:00"}},
	{"TIMESTAMPTZ", "timestamp", "TIMESTAMP '2020-02-27 00:00:00' + to_hours(# * 6)", []string{"1969-12-31 23:59:59.5+00", "2021-03-28 01:30:00+02"}},
	{"TIME", "time", "TIME '12:00:00' + to_seconds(# * 61)", []string{"00:00:00", "23:59:59.999999"}},
	// No two of these are equal but spelled differently, as 1 month and 30 days are.
	{"INTERVAL", "interval", "to_days(CAST(abs(#) % 29 AS INTEGER)) + to_minutes(abs(#) % 1000)", []string{"1 year 2 months 3 seconds", "0.001 seconds"}},
	{"UUID", "uuid", "lpad(CAST(abs(#) AS VARCHAR), 8, '9') || '-0000-4000-8000-00000000000a'",
		[]string{"00000000-0000-0000-0000-000000000000", "ffffffff-ffff-ffff-ffff-ffffffffffff", "7fffffff-ffff-ffff-ffff-ffffffffffff"}},
	{"BLOB", "blob", "CAST(# AS VARCHAR)", []string{"", `\x00`, `\x00\x00`, `\xFF\x01`, `a\x00b`}},
	{"INTEGER[]", "ints", "[#, # % 3, 2][1 : abs(#) % 4]", []string{"[]", "[NULL]", "[2147483647, NULL, -1, -1]"}},
	{"VARCHAR[]", "texts", "['a', CAST(# AS VARCHAR), 'b a'][1 : abs(#) % 4]", []string{"[]", "[NULL, a]", "['', é]"}},
	{"STRUCT(n INTEGER, s VARCHAR)", "struct", "{'n': # % 3, 's': CAST(# AS VARCHAR)}", []string{"{'n': NULL, 's': NULL}", "{'n': 1, 's': NULL}"}},
}
