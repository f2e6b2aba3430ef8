//! Bytes on the host. Bulk data stays in JS memory, because wasm memory never shrinks.

use super::DType;
use crate::error;
use crate::error::Result;
use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

pub trait HostMemory: Any {
    fn byte_length(&self) -> u64;
    fn read_at(&self, offset: u64, into: &mut [u8]);
    fn write_at(&self, offset: u64, from: &[u8]) -> Result<()>;
    /// The bytes of a range, to be read before anything changes them.
    fn part(&self, offset: u64, length: u64) -> Bytes;
    /// A copy that later changes do not reach.
    fn snapshot(&self) -> Result<Bytes>;
}

/// A reference to host memory: cloning it shares the bytes.
#[derive(Clone)]
pub struct Bytes(pub Rc<dyn HostMemory>);

impl Bytes {
    /// Room in wasm memory, or an error where a failed allocation would abort.
    pub fn zeroed_vec(length: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let fits = usize::try_from(length).ok().filter(|&length| bytes.try_reserve_exact(length).is_ok());
        bytes.resize(fits.ok_or_else(|| error!(OutOfMemory, "the host has no room for {length} more bytes"))?, 0);
        Ok(bytes)
    }

    pub fn to_vec(&self) -> Result<Vec<u8>> {
        let mut bytes = Bytes::zeroed_vec(self.byte_length())?;
        self.read_at(0, &mut bytes);
        Ok(bytes)
    }

    pub fn has_same_contents(&self, other: &Bytes) -> bool {
        const PIECE: u64 = 32 << 10;
        let length = self.byte_length();
        let (mut ours, mut theirs) = (vec![0; length.min(PIECE) as usize], vec![0; length.min(PIECE) as usize]);
        length == other.byte_length()
            && (0..length.div_ceil(PIECE)).all(|index| {
                let size = PIECE.min(length - index * PIECE) as usize;
                self.read_at(index * PIECE, &mut ours[..size]);
                other.read_at(index * PIECE, &mut theirs[..size]);
                ours == theirs
            })
    }

    pub fn downcast<T: HostMemory>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }
}

/// A typed array.
#[derive(Clone, Debug)]
pub struct HostArray {
    pub dtype: DType,
    pub bytes: Bytes,
}

impl HostArray {
    pub fn of_numbers(dtype: DType, numbers: &[f64]) -> HostArray {
        HostArray { dtype, bytes: Bytes::from(dtype.encode_all(numbers)) }
    }

    pub fn numbers(&self) -> Result<Vec<f64>> {
        Ok(self.dtype.decode_all(&self.bytes.to_vec()?))
    }
}

impl std::ops::Deref for Bytes {
    type Target = dyn HostMemory;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl From<Vec<u8>> for Bytes {
    fn from(bytes: Vec<u8>) -> Self {
        Bytes(Rc::new(RefCell::new(bytes)))
    }
}

impl std::fmt::Debug for Bytes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bytes", self.byte_length())
    }
}

impl HostMemory for RefCell<Vec<u8>> {
    fn byte_length(&self) -> u64 {
        self.borrow().len() as u64
    }

    fn read_at(&self, offset: u64, into: &mut [u8]) {
        into.copy_from_slice(&self.borrow()[offset as usize..][..into.len()]);
    }

    fn write_at(&self, offset: u64, from: &[u8]) -> Result<()> {
        self.borrow_mut()[offset as usize..][..from.len()].copy_from_slice(from);
        Ok(())
    }

    fn part(&self, offset: u64, length: u64) -> Bytes {
        self.borrow()[offset as usize..][..length as usize].to_vec().into()
    }

    fn snapshot(&self) -> Result<Bytes> {
        Ok(self.borrow().clone().into())
    }
}
