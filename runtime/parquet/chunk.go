package parquet

import (
	"encoding/binary"
	"errors"
	"math/bits"

	"github.com/parquet-go/parquet-go/format"

	"github.com/sqlc-gen/sqlc-gen/runtime/vec"
)

// chunk decodes one leaf of one row group at a time, for one thread.
type chunk struct {
	leaf       *leaf
	pages      pages
	dictionary dictionary

	page page
	// left counts the page's entries that are still to come.
	left int
	// body is nil until the page is loaded.
	body []byte
	// spent holds earlier pages that the current batch may still view.
	spent [][]byte

	repetitions, definitions hybrid
	indexed                  bool
	indexes                  hybrid
	plain                    plainValues

	unpacked []uint32
}

// oldDictionary is the first number given to RLE_DICTIONARY, which many writers still use.
const oldDictionary format.Encoding = 2

func newChunk(leaf *leaf, in *input, shared *sharedTexts) *chunk {
	c := &chunk{leaf: leaf, pages: pages{input: in}, plain: plainValues{storage: &leaf.storage}}
	c.dictionary.shared = shared
	return c
}

func (c *chunk) start(group *rowGroup) {
	c.pages.start(&group.Columns[c.leaf.index].MetaData)
	c.left, c.dictionary.page, c.dictionary.loaded = 0, nil, false
}

// recycle frees the pages that no batch views any more.
func (c *chunk) recycle() {
	for _, body := range c.spent {
		c.pages.free(body)
	}
	c.spent = c.spent[:0]
}

// turn moves on to the next page that has entries, if the current one has none left.
func (c *chunk) turn() error {
	for c.left == 0 {
		if c.body != nil {
			c.spent, c.body = append(c.spent, c.body), nil
		}
		if err := c.pages.next(&c.page); err != nil {
			return err
		}
		if c.left = c.page.entries(); c.page.Type == format.DictionaryPage {
			if c.dictionary.page != nil {
				return damaged("a column chunk has two dictionaries")
			}
			c.dictionary.page = new(c.page)
		}
	}
	return nil
}

// load decompresses the current page and finds its levels and values.
func (c *chunk) load() (err error) {
	if c.body != nil {
		return nil
	}
	if c.body, err = c.pages.body(&c.page); err != nil {
		return err
	}
	values, encoding, err := c.splitLevels()
	if err != nil {
		return err
	}
	if c.indexed = encoding == oldDictionary || encoding == format.RLEDictionary; !c.indexed {
		c.plain.rest, err = c.leaf.toPlain(encoding, values, c.left)
		return err
	}
	if c.indexes = (hybrid{}); len(values) > 0 {
		if c.indexes = (hybrid{rest: values[1:], width: int(values[0])}); c.indexes.width > 32 {
			return errBadIndex
		}
	}
	return c.dictionary.load(c.leaf, &c.pages)
}

func (c *chunk) splitLevels() (values []byte, encoding format.Encoding, err error) {
	c.repetitions = hybrid{width: bits.Len32(c.leaf.maxRepetition)}
	c.definitions = hybrid{width: bits.Len32(c.leaf.maxDefinition)}
	if v2 := &c.page.DataPageHeaderV2.V; c.page.Type == format.DataPageV2 {
		c.repetitions.rest, values = c.body[:v2.RepetitionLevelsByteLength], c.body[v2.RepetitionLevelsByteLength:]
		c.definitions.rest = values[:v2.DefinitionLevelsByteLength]
		return values[v2.DefinitionLevelsByteLength:], v2.Encoding, nil
	}
	v1 := &c.page.DataPageHeader.V
	if values, err = c.repetitions.cutLevels(c.body, v1.RepetitionLevelEncoding); err == nil {
		values, err = c.definitions.cutLevels(values, v1.DefinitionLevelEncoding)
	}
	return values, v1.Encoding, err
}

// cutLevels takes the levels, if the column has any, off the front of a first-version page.
func (h *hybrid) cutLevels(b []byte, encoding format.Encoding) (rest []byte, err error) {
	switch {
	case h.width == 0:
		return b, nil
	case encoding != format.RLE:
		return nil, errors.New("levels in the retired BIT_PACKED encoding are not supported")
	case len(b) < 4 || uint64(binary.LittleEndian.Uint32(b)) > uint64(len(b)-4):
		return nil, errShortPage
	}
	h.rest = b[4:][:binary.LittleEndian.Uint32(b)]
	return b[4+len(h.rest):], nil
}

// skipIfDefined passes over the levels of the next n entries if it is plain that all have values.
func (c *chunk) skipIfDefined(n int) bool {
	defined := c.leaf.maxDefinition == 0 || c.definitions.skipIfAll(n, c.leaf.maxDefinition)
	if defined {
		c.left -= n
	}
	return defined
}

// readDefinitions returns the next n definition levels, or nil if all n entries have values, and how many have.
func (c *chunk) readDefinitions(buffer *[]uint32, n int) (levels []uint32, values int, err error) {
	if c.skipIfDefined(n) {
		return nil, n, nil
	}
	c.left -= n
	if levels = numbers(buffer, n); !c.definitions.read(levels) {
		return nil, 0, errShortPage
	}
	for _, level := range levels {
		values += int(vec.Bit(level == c.leaf.maxDefinition))
	}
	if values == n {
		return nil, n, nil
	}
	return levels, values, nil
}

func (c *chunk) skipValues(n int) error {
	if !c.indexed {
		return c.plain.skip(n)
	}
	if !c.indexes.skip(n) {
		return errShortPage
	}
	return nil
}

// readValues decodes the wanted values of the next run into dst. If dst has a Dict, it gets codes.
func (c *chunk) readValues(dst *vec.Data, r run) error {
	if !c.indexed {
		return c.plain.read(dst, r)
	}
	indexes := numbers(&c.unpacked, r.n)
	// Unpacking all is several times cheaper for each number than picking.
	sparse := r.wanted() < r.n/8
	if sparse && !c.indexes.pick(indexes, r) || !sparse && !c.indexes.read(indexes) {
		return errShortPage
	}
	if !sparse {
		compact(indexes, r.picks)
	}
	return c.dictionary.lookUp(dst, indexes[:r.wanted()])
}
