//! Coded columns as Parquet pages.
//!
//! From a data frame, polars would work out each dictionary anew, in code that is not optimised for the sake of the
//! first build. Its encoders are generic, and so are optimised here.

use std::io;

use polars_parquet::parquet::CowBuffer;
use polars_parquet::parquet::encoding::hybrid_rle;
use polars_parquet::parquet::page::{DataPage, DataPageHeader, DataPageHeaderV1, DictPage};
use polars_parquet::write::{CompressedPage, CompressionOptions, Descriptor, Encoding, Page, compress};

use crate::tables::Cells;
use crate::tables::coded::CodedColumn;

/// Its dictionary page, if it has one, and its data page.
pub(super) fn pages(column: &CodedColumn, descriptor: &Descriptor) -> io::Result<Vec<CompressedPage>> {
    let pages = match column {
        CodedColumn::Flags(_, flags) => {
            let mut bytes = levels(flags.iter().map(|_| true))?;
            hybrid_rle::bitpacked_encode(&mut bytes, flags.iter().copied())?;
            vec![data_page(bytes, flags.len(), Encoding::Plain, descriptor)]
        }
        CodedColumn::Values(values, places) => {
            let (dictionary, count, keys) = dictionary(&values.cells);
            let keys = places.iter().map(|place| keys[*place as usize]);
            let (mut bytes, width) = (levels(keys.clone().map(|key| key.is_some()))?, count.max(1).ilog2() + 1);
            bytes.push(width as u8);
            hybrid_rle::encode(&mut bytes, keys.flatten(), width)?;
            let dictionary = Page::Dict(DictPage::new(CowBuffer::Owned(dictionary), count as usize, false));
            vec![dictionary, data_page(bytes, places.len(), Encoding::RleDictionary, descriptor)]
        }
    };
    let compressed = |page| compress(page, Vec::new(), CompressionOptions::Snappy).map_err(io::Error::other);
    pages.into_iter().map(compressed).collect()
}

/// The values that are not empty, in the plain encoding; how many they are; and each cell's place among them.
fn dictionary(cells: &Cells) -> (Vec<u8>, u32, Vec<Option<u32>>) {
    let (mut bytes, mut count) = (Vec::new(), 0);
    let key = |row: usize| {
        match cells {
            Cells::Whole(cells) => bytes.extend(cells[row]?.to_le_bytes()),
            Cells::Decimal(cells) => bytes.extend(cells[row]?.to_le_bytes()),
            Cells::Text(cells) => {
                let text = cells[row].as_deref()?;
                bytes.extend((text.len() as u32).to_le_bytes().into_iter().chain(text.bytes()));
            }
        }
        count += 1;
        Some(count - 1)
    };
    let keys = (0..cells.len()).map(key).collect();
    (bytes, count, keys)
}

/// The definition levels, which say which rows have a value, after their length.
fn levels(has_values: impl Iterator<Item = bool>) -> io::Result<Vec<u8>> {
    let mut levels = Vec::new();
    hybrid_rle::encode(&mut levels, has_values, 1)?;
    Ok([&(levels.len() as u32).to_le_bytes(), &levels[..]].concat())
}

fn data_page(bytes: Vec<u8>, rows: usize, encoding: Encoding, descriptor: &Descriptor) -> Page {
    let header = DataPageHeaderV1 {
        num_values: rows as i32,
        encoding: encoding.into(),
        definition_level_encoding: Encoding::Rle.into(),
        repetition_level_encoding: Encoding::Rle.into(),
        statistics: None,
    };
    Page::Data(DataPage::new(DataPageHeader::V1(header), CowBuffer::Owned(bytes), descriptor.clone(), rows))
}
