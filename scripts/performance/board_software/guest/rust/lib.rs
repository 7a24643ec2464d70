//! peer.h for a crate. The build names the adapter with `--cfg peer` and the set with `--cfg set`.
#![allow(unexpected_cfgs)]

#[cfg_attr(peer = "fn-dsa", path = "fn_dsa.rs")]
#[cfg_attr(peer = "libcrux-ml-dsa", path = "libcrux.rs")]
#[cfg_attr(peer = "ml-dsa", path = "ml_dsa.rs")]
mod peer;

use std::cell::RefCell;
use std::slice::from_raw_parts;

type Buffer = [u8; 8192]; // PEER_BYTES

thread_local! {
    static KEYS: RefCell<Option<peer::Keys>> = const { RefCell::new(None) };
}

unsafe extern "C" {
    fn peer_random(bytes: *mut u8, size: usize);
}

fn random(bytes: &mut [u8]) {
    unsafe { peer_random(bytes.as_mut_ptr(), bytes.len()) }
}

#[unsafe(no_mangle)]
extern "C" fn peer_keygen(public_key: &mut Buffer, secret_key: &mut Buffer) -> bool {
    peer::keygen(public_key, secret_key);
    true
}

#[unsafe(no_mangle)]
extern "C" fn peer_prepare(public_key: &Buffer, secret_key: &Buffer) -> bool {
    KEYS.set(peer::Keys::decode(public_key, secret_key));
    KEYS.with_borrow(Option::is_some)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_sign(
    signature: &mut Buffer,
    message: *const u8,
    size: usize,
    _: &Buffer,
) -> usize {
    let message = unsafe { from_raw_parts(message, size) };
    KEYS.with_borrow_mut(|keys| keys.as_mut()?.sign(signature, message))
        .unwrap_or(0)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn peer_verify(
    signature: &Buffer,
    length: usize,
    message: *const u8,
    size: usize,
    _: &Buffer,
) -> bool {
    let message = unsafe { from_raw_parts(message, size) };
    KEYS.with_borrow(|keys| {
        keys.as_ref()
            .is_some_and(|k| k.verify(&signature[..length], message))
    })
}
