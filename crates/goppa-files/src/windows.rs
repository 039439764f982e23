//! What Windows needs that the standard library lacks: access lists, and files that die with their
//! process.

use std::{
    fs::File,
    io,
    os::windows::{
        ffi::OsStrExt,
        io::{AsRawHandle, FromRawHandle},
    },
    path::Path,
    ptr::null_mut,
    slice,
};

use windows_sys::Win32::{
    Foundation::{GENERIC_WRITE, HANDLE, INVALID_HANDLE_VALUE, LocalFree},
    Security::{Authorization::*, *},
    Storage::FileSystem::*,
    System::{Console::SetConsoleCtrlHandler, Threading::*},
};

use crate::Access;

const SHARE_ALL: u32 = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

fn check(succeeded: i32) -> io::Result<()> {
    match succeeded {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// # Safety
/// `handle` has just been opened, or is invalid.
unsafe fn own(handle: HANDLE) -> io::Result<File> {
    check((handle != INVALID_HANDLE_VALUE).into())?;
    // SAFETY: the caller's word.
    Ok(unsafe { File::from_raw_handle(handle) })
}

/// Memory that Windows has allocated for us.
struct Local<T>(*mut T);

impl<T> Drop for Local<T> {
    fn drop(&mut self) {
        // SAFETY: it is null, or came from a call that says to free it so.
        unsafe { LocalFree(self.0.cast()) };
    }
}

/// A security descriptor that gives this process's user every right, and inherits nothing.
fn user_alone() -> io::Result<Local<std::ffi::c_void>> {
    let (mut token, mut user) = (null_mut(), [0_usize; 32]);
    let (mut name, mut descriptor) = (Local(null_mut()), Local(null_mut()));
    // SAFETY: each call gets live buffers of the stated lengths. `user` is aligned for a `TOKEN_USER`,
    // and has room for the longest SID after it. `name` gets a string with a terminator.
    unsafe {
        check(OpenProcessToken(
            GetCurrentProcess(),
            TOKEN_QUERY,
            &mut token,
        ))?;
        let (token, len) = (own(token)?, size_of_val(&user) as u32);
        check(GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            user.as_mut_ptr().cast(),
            len,
            &mut 0,
        ))?;
        let sid = user.as_ptr().cast::<TOKEN_USER>().read().User.Sid;
        check(ConvertSidToStringSidA(sid, &mut name.0))?;
        let name = std::ffi::CStr::from_ptr(name.0.cast()).to_bytes();
        let text = [b"D:P(A;;FA;;;", name, b")\0"].concat();
        let (text, version) = (text.as_ptr(), SDDL_REVISION_1);
        check(ConvertStringSecurityDescriptorToSecurityDescriptorA(
            text,
            version,
            &mut descriptor.0,
            null_mut(),
        ))?;
    }
    Ok(descriptor)
}

/// Creates a new file, which Windows removes however the process ends, until [`keep`] is called. A
/// secret one is private from its first moment, so nobody can open it early and read it later.
pub(crate) fn create(path: &Path, access: Access) -> io::Result<File> {
    // A canonical path may be longer than 260 characters.
    let path =
        std::fs::canonicalize(crate::folder_of(path))?.join(path.file_name().unwrap_or_default());
    let name = Vec::from_iter(path.as_os_str().encode_wide().chain([0]));
    let descriptor = (access == Access::Secret).then(user_alone).transpose()?;
    let attributes = SECURITY_ATTRIBUTES {
        nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
        lpSecurityDescriptor: descriptor.as_ref().map_or(null_mut(), |it| it.0),
        bInheritHandle: 0,
    };
    let (rights, kind) = (
        GENERIC_WRITE | FILE_READ_ATTRIBUTES | DELETE,
        FILE_ATTRIBUTE_NORMAL,
    );
    // SAFETY: the name has a terminator, and the descriptor outlives the call.
    let file = unsafe {
        own(CreateFileW(
            name.as_ptr(),
            rights,
            SHARE_ALL,
            &attributes,
            CREATE_NEW,
            kind,
            null_mut(),
        ))
    }?;
    delete_on_close(&file, true)?;
    Ok(file)
}

/// Lets a file from [`create`] outlive the process.
pub(crate) fn keep(file: &File) -> io::Result<()> {
    delete_on_close(file, false)
}

fn delete_on_close(file: &File, deletes: bool) -> io::Result<()> {
    let setting = FILE_DISPOSITION_INFO {
        DeleteFile: deletes,
    };
    let (start, len) = (
        slice::from_ref(&setting).as_ptr().cast(),
        size_of_val(&setting) as u32,
    );
    // SAFETY: the handle is open, and the setting has that type and length.
    check(unsafe {
        SetFileInformationByHandle(file.as_raw_handle(), FileDispositionInfo, start, len)
    })
}

/// Whether this is a file on a disk. Its metadata would say so of a pipe too, and fails for a console.
pub fn is_on_disk(stream: &File) -> bool {
    // SAFETY: the handle is open.
    unsafe { GetFileType(stream.as_raw_handle()) == FILE_TYPE_DISK }
}

pub(crate) fn make_private(stream: &File) -> io::Result<()> {
    if !is_on_disk(stream) {
        return Ok(());
    }
    let descriptor = user_alone()?;
    let parts = DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION;
    // SAFETY: the handles are open, and the descriptor outlives the call.
    unsafe {
        // The shell's handle may write the contents, but not the access list.
        let file = own(ReOpenFile(
            stream.as_raw_handle(),
            READ_CONTROL | WRITE_DAC,
            SHARE_ALL,
            0,
        ))?;
        check(SetKernelObjectSecurity(
            file.as_raw_handle(),
            parts,
            descriptor.0,
        ))
    }
}

/// Makes the process ignore Ctrl-C. It is for the command alone.
pub fn ignore_ctrl_c() -> io::Result<()> {
    // SAFETY: without a handler, it only sets a flag.
    check(unsafe { SetConsoleCtrlHandler(None, 1) })
}
