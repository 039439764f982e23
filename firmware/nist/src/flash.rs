//! C's `goppa_flash`, as a driver for `embedded-storage`.

use core::ffi::{c_int, c_void};

use embedded_storage::nor_flash::{ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash};

use crate::sets::FLASH_WORD;

#[repr(C)]
pub struct Callbacks {
    context: *mut c_void,
    page_len: u32,
    word_len: u32,
    erase: Option<unsafe extern "C" fn(*mut c_void, u32) -> c_int>,
    write: Option<unsafe extern "C" fn(*mut c_void, u32, *const u8, usize) -> c_int>,
    read: Option<unsafe extern "C" fn(*mut c_void, u32, *mut u8, usize) -> c_int>,
}

impl Callbacks {
    pub fn can_write(&self) -> bool {
        self.erase.is_some() && self.write.is_some()
    }

    pub fn can_write_at(&self, address: u32) -> bool {
        let divides = |len: u32, whole: u32| whole.checked_rem(len) == Some(0);
        let word = FLASH_WORD as u32;
        divides(self.page_len, address)
            && divides(self.word_len, word)
            && divides(word, self.page_len)
    }
}

/// Pages are known only at run time. So this claims to erase words, and erases the pages that they touch.
pub struct Driver<'a> {
    callbacks: &'a Callbacks,
    /// A key's pages are erased from its end down, and these are done.
    erased_from: u32,
}

impl<'a> Driver<'a> {
    pub fn new(callbacks: &'a Callbacks) -> Self {
        let erased_from = u32::MAX;
        Self {
            callbacks,
            erased_from,
        }
    }
}

fn succeeds(status: Option<c_int>) -> Result<(), NorFlashErrorKind> {
    (status == Some(0))
        .then_some(())
        .ok_or(NorFlashErrorKind::Other)
}

impl ErrorType for Driver<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Driver<'_> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, address: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        let Callbacks { context, read, .. } = *self.callbacks;
        // SAFETY: by its contract the function writes only these bytes.
        succeeds(
            read.map(|read| unsafe { read(context, address, bytes.as_mut_ptr(), bytes.len()) }),
        )
    }

    fn capacity(&self) -> usize {
        usize::MAX
    }
}

impl NorFlash for Driver<'_> {
    const WRITE_SIZE: usize = FLASH_WORD;
    const ERASE_SIZE: usize = FLASH_WORD;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        let Callbacks {
            context,
            erase,
            page_len,
            ..
        } = *self.callbacks;
        while self.erased_from > from {
            self.erased_from = (self.erased_from.min(to) - 1) / page_len * page_len;
            // SAFETY: by its contract the function touches no memory of ours.
            succeeds(erase.map(|erase| unsafe { erase(context, self.erased_from) }))?;
        }
        Ok(())
    }

    fn write(&mut self, address: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        let Callbacks { context, write, .. } = *self.callbacks;
        // SAFETY: by its contract the function only reads these bytes.
        succeeds(write.map(|write| unsafe { write(context, address, bytes.as_ptr(), bytes.len()) }))
    }
}
