//! Columns as a Parquet file, with a row group for each batch.

use std::fs::File;
use std::io;
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::data_type::{ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use crate::tables::{Cells, Column};

pub(super) struct Parquet(SerializedFileWriter<File>);

impl Parquet {
    pub fn new(file: File, columns: &[Column]) -> io::Result<Self> {
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        let writer =
            schema(columns).and_then(|schema| SerializedFileWriter::new(file, schema.into(), properties.into()));
        writer.map(Self).map_err(cause)
    }

    pub fn add(&mut self, columns: &[Column]) -> io::Result<()> {
        self.add_group(columns).map_err(cause)
    }

    fn add_group(&mut self, columns: &[Column]) -> Result<()> {
        if columns.iter().all(|column| column.cells.is_empty()) {
            return Ok(());
        }
        let mut group = self.0.next_row_group()?;
        for column in columns {
            let Some(mut writer) = group.next_column()? else { break };
            match &column.cells {
                Cells::Whole(cells) => write::<Int64Type, _>(&mut writer, cells, |cell| *cell),
                Cells::Decimal(cells) => write::<DoubleType, _>(&mut writer, cells, |cell| *cell),
                Cells::Text(cells) => write::<ByteArrayType, _>(&mut writer, cells, |cell| ByteArray::from(&**cell)),
            }?;
            writer.close()?;
        }
        group.close().map(drop)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.close().map(drop).map_err(cause)
    }
}

fn schema(columns: &[Column]) -> Result<Type> {
    let field = |column: &Column| {
        let (physical, logical) = match column.cells {
            Cells::Whole(_) => (Physical::INT64, None),
            Cells::Decimal(_) => (Physical::DOUBLE, None),
            Cells::Text(_) => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
        };
        let field = Type::primitive_type_builder(&column.name, physical).with_logical_type(logical);
        field.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
    };
    Type::group_type_builder("root").with_fields(columns.iter().map(field).collect::<Result<_>>()?).build()
}

fn write<D: DataType, T>(
    writer: &mut SerializedColumnWriter<'_>,
    cells: &[Option<T>],
    convert: impl Fn(&T) -> D::T,
) -> Result<usize> {
    let values: Vec<D::T> = cells.iter().flatten().map(convert).collect();
    let filled: Vec<i16> = cells.iter().map(|cell| cell.is_some().into()).collect();
    writer.typed::<D>().write_batch(&values, Some(&filled), None)
}

/// What the system said, such as that the disk is full, without the library's wrapping.
fn cause(error: ParquetError) -> io::Error {
    match error {
        ParquetError::External(cause) => io::Error::other(cause),
        other => io::Error::other(other),
    }
}
