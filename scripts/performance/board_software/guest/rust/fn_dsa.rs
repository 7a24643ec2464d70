//! The crate fn-dsa, hashing as round-3 Falcon does.

use fn_dsa::HASH_ID_ORIGINAL_FALCON as HASHING;
use fn_dsa::*;

#[cfg(set = "falcon-512")]
const LOGN: u32 = FN_DSA_LOGN_512;
#[cfg(set = "falcon-1024")]
const LOGN: u32 = FN_DSA_LOGN_1024;
const PUBLIC_BYTES: usize = vrfy_key_size(LOGN);
const SECRET_BYTES: usize = sign_key_size(LOGN);
const SIGNATURE_BYTES: usize = signature_size(LOGN);

struct Seeded;

impl CryptoRng for Seeded {}

impl RngCore for Seeded {
    fn next_u32(&mut self) -> u32 {
        self.next_u64() as u32
    }

    fn next_u64(&mut self) -> u64 {
        let mut bytes = [0; 8];
        crate::random(&mut bytes);
        u64::from_le_bytes(bytes)
    }

    fn fill_bytes(&mut self, bytes: &mut [u8]) {
        crate::random(bytes);
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), RngError> {
        crate::random(bytes);
        Ok(())
    }
}

pub fn keygen(public_key: &mut [u8], secret_key: &mut [u8]) {
    let (public_key, secret_key) = (
        &mut public_key[..PUBLIC_BYTES],
        &mut secret_key[..SECRET_BYTES],
    );
    KeyPairGeneratorStandard::default().keygen(LOGN, &mut Seeded, secret_key, public_key);
}

pub struct Keys(VerifyingKeyStandard, SigningKeyStandard);

impl Keys {
    pub fn decode(public_key: &[u8], secret_key: &[u8]) -> Option<Self> {
        Some(Self(
            VerifyingKeyStandard::decode(&public_key[..PUBLIC_BYTES])?,
            SigningKeyStandard::decode(&secret_key[..SECRET_BYTES])?,
        ))
    }

    pub fn sign(&mut self, signature: &mut [u8], message: &[u8]) -> Option<usize> {
        let signature = &mut signature[..SIGNATURE_BYTES];
        self.1
            .sign(&mut Seeded, &DOMAIN_NONE, &HASHING, message, signature);
        Some(SIGNATURE_BYTES)
    }

    pub fn verify(&self, signature: &[u8], message: &[u8]) -> bool {
        self.0.verify(signature, &DOMAIN_NONE, &HASHING, message)
    }
}
