package function

import (
	"github.com/sqlc-gen/sqlc-gen/logical"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn/digest"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn/printf"
	"github.com/sqlc-gen/sqlc-gen/runtime/fn/recode"
	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

var anyBytes = family("VARCHAR or BLOB", varchar.typ, vec.Varchar, vec.Blob)

func init() {
	bytes, text, uuid := takes(anyBytes), takes(varchar), exactly(vec.UUID.Type())
	filled := takes(varchar, anything).repeated()
	register("Text",
		row("printf format_string", "Fills in a format as C does. The flag , groups thousands.", "printf('%-3s|%05.1f|%,d', 'a', 2.5, 1234)", "a  |002.5|1,234",
			filled.builds(filling(false))),
		row("format", "Fills in a format as Python does.", "format('{1}: {0:.2f}', 1234.5, 'a')", "a: 1234.50", filled.builds(filling(true))),
	)
	register("Hashes and encodings",
		row("md5", "The MD5 hash, in hexadecimal.", "left(md5('a'), 8)", "0cc175b9", bytes.gives(varchar, total1(digest.MD5))),
		row("sha1 sha", "The SHA-1 hash, in hexadecimal.", "left(sha1('a'), 8)", "86f7e437", bytes.gives(varchar, total1(digest.SHA1))),
		row("sha256", "The SHA-256 hash, in hexadecimal.", "left(sha256('a'), 8)", "ca978112", bytes.gives(varchar, total1(digest.SHA256))),
		row("hex to_hex", "Bytes or an integer in hexadecimal.", "hex('é')", "C3A9", append(inDigits(4), bytes.gives(varchar, total1(recode.Hex)))...),
		row("unhex from_hex", "The bytes that hexadecimal stands for.", "unhex('6162')", "ab", text.gives(blob, checked1(recode.FromHex, "invalid hexadecimal"))),
		row("bin to_binary", "An integer in binary.", "bin(5)", "101", inDigits(1)...),
		row("base64 to_base64", "Bytes in base 64.", "base64('ab')", "YWI=", bytes.gives(varchar, total1(recode.Base64))),
		row("from_base64 unbase64", "The bytes that base 64 stands for.", "from_base64('YWI=')", "ab", text.gives(blob, checked1(recode.FromBase64, "invalid base 64"))),
		row("encode", "The UTF-8 bytes of text.", "encode('é')", `\xC3\xA9`,
			text.builds(func(c call) (*logical.Expr, error) { return logical.Retype(c.args[0], blob.typ), nil })),
		row("decode", "The text that UTF-8 bytes stand for.", `decode('\xC3\xA9'::BLOB)`, "é", takes(blob).gives(varchar, checked1(recode.Text, notUTF8))),
		row("octet_length", "Number of bytes.", "octet_length(encode('é'))", "2", bytes.gives(bigint, total1(fn.ByteLength))),
		row("url_encode", "Escapes text for a URL.", "url_encode('a b/c')", "a%20b%2Fc", text.gives(varchar, total1(recode.URL))),
		row("url_decode", "Undoes url_encode.", "url_decode('a%20b')", "a b", text.gives(varchar, checked1(recode.FromURL, notUTF8))),
		row("uuid gen_random_uuid uuidv4", "A random UUID.", "substr(uuid()::VARCHAR, 15, 1)", "4", takes().gives(uuid, volatile(total1(digest.UUID)), logical.BigInt(4))),
		row("uuidv7", "A UUID that starts with the time.", "substr(uuidv7()::VARCHAR, 15, 1)", "7", takes().gives(uuid, volatile(total1(digest.UUID)), logical.BigInt(7))),
	)
}

const notUTF8 = "the bytes are not UTF-8"

// inDigits writes an integer, so many bits to a digit.
func inDigits(bits int64) []overload {
	return []overload{
		takes(bigint).gives(varchar, total2(recode.Digits), logical.BigInt(bits)),
		takes(hugeint).gives(varchar, total2(recode.WideDigits), logical.BigInt(bits)),
	}
}

func filling(braces bool) builder {
	return func(c call) (*logical.Expr, error) {
		values := c.args[1:]
		for i, v := range values {
			switch {
			case v.Type.IsInteger(), v.Type.ID == vec.Boolean:
			case v.Type.IsNumeric():
				values[i] = convert(v, double.typ)
			default:
				values[i] = convert(v, varchar.typ)
			}
		}
		format, _ := known(c.args[0])
		arguments, template := c.tuple(values), logical.Prepared(total2(printf.NewTemplate), logical.Varchar(format.Str), boolConst(braces))
		filled := c.invoke(fallible4(printf.Fill).WithNull(), varchar.typ, c.args[0], arguments, logical.TypeArg(arguments.Type), template)
		return filled, printf.NewTemplate(format.Str, braces).Err()
	}
}
