//! Signed messages as lists of frames, after "The Wire Protocol" in Jupyter's messaging specification.

use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use bytes::Bytes;
use hashlink::LruCache;
use hmac::{Hmac, KeyInit, Mac};
use jupyter_protocol::{ConnectionInfo, Header, JupyterMessageContent};
use serde::de::DeserializeOwned;
use serde_json::Value;
use sha2::Sha256;
use uuid::Uuid;

use super::zmtp::Frames;

/// Version 5.5 would need a welcome for each subscriber.
pub const PROTOCOL_VERSION: &str = "5.4";
const DELIMITER: &[u8] = b"<IDS|MSG>";
const REMEMBERED_SIGNATURES: usize = 1 << 14;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    Shell,
    Control,
    Stdin,
    IoPub,
}

/// A message from a client.
pub struct Request {
    pub channel: Channel,
    pub kind: String,
    /// JupyterLab, Notebook and VS Code name the cell that they run.
    pub is_from_notebook: bool,
    identities: Vec<Bytes>,
    /// Echoed byte for byte, since clients may put fields of their own in it.
    header: Bytes,
    content: Result<Value, String>,
}

impl Request {
    pub fn field<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        T::deserialize(self.content.as_ref().ok()?.get(name)?).ok()
    }

    /// The content, with `defaults` standing in for the fields that clients leave out or set to null.
    pub fn content<T: DeserializeOwned>(&self, mut defaults: Value) -> Result<T, String> {
        let fields = self.content.as_ref()?.as_object().ok_or("the content is not an object")?;
        for (name, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
            defaults[name] = value.clone();
        }
        serde_json::from_value(defaults).map_err(|error| error.to_string())
    }
}

pub struct Codec {
    /// An empty key turns signing off.
    key: Option<Hmac<Sha256>>,
    session: String,
    /// The latest signatures on any socket, by which a replayed message is recognised.
    seen: Mutex<LruCache<Vec<u8>, ()>>,
}

impl Codec {
    pub fn new(connection: &ConnectionInfo) -> Result<Self> {
        let key = match (connection.key.as_bytes(), connection.signature_scheme.as_str()) {
            ([], _) => None,
            (key, "hmac-sha256") => Some(Hmac::new_from_slice(key)?),
            (_, scheme) => bail!("the signature scheme {scheme} is not supported; use hmac-sha256"),
        };
        Ok(Self { key, session: Uuid::new_v4().to_string(), seen: LruCache::new(REMEMBERED_SIGNATURES).into() })
    }

    fn mac(&self, parts: &[Bytes]) -> Option<Hmac<Sha256>> {
        self.key.clone().map(|mac| parts.iter().fold(mac, |mac, part| mac.chain_update(part)))
    }

    pub fn decode(&self, channel: Channel, mut identities: Frames) -> Result<Request> {
        let delimiter = identities.iter().position(|frame| frame == DELIMITER).context("it has no delimiter")?;
        let frames = identities.split_off(delimiter);
        let [_, signature, header, _, metadata, content, ..] = &frames[..] else { bail!("it has too few frames") };
        if let Some(mac) = self.mac(&frames[2..6]) {
            let signature = hex::decode(signature).context("its signature is wrong")?;
            mac.verify_slice(&signature).context("its signature is wrong")?;
            ensure!(
                self.seen.lock().unwrap_or_else(PoisonError::into_inner).insert(signature, ()).is_none(),
                "it was received before"
            );
        }
        let fields: Value = serde_json::from_slice(header).context("its header is not JSON")?;
        Ok(Request {
            channel,
            kind: fields["msg_type"].as_str().context("its header has no msg_type")?.into(),
            is_from_notebook: serde_json::from_slice(metadata).is_ok_and(|fields: Value| fields["cellId"].is_string()),
            identities,
            header: header.clone(),
            content: serde_json::from_slice(content).map_err(|error| error.to_string()),
        })
    }

    pub fn encode(&self, channel: Channel, parent: &Request, content: &JupyterMessageContent) -> Frames {
        let header = Header {
            msg_id: Uuid::new_v4().to_string(),
            username: "m2k".into(),
            session: self.session.clone(),
            date: chrono::SubsecRound::trunc_subsecs(chrono::Utc::now(), 6),
            msg_type: content.message_type().into(),
            version: PROTOCOL_VERSION.into(),
        };
        let parts = [json(&header), parent.header.clone(), Bytes::from_static(b"{}"), json(content)];
        let signature = self.mac(&parts).map(|mac| hex::encode(mac.finalize().into_bytes())).unwrap_or_default();
        let address = match channel {
            Channel::IoPub => vec![header.msg_type.into()],
            _ => parent.identities.clone(),
        };
        address.into_iter().chain([DELIMITER.into(), signature.into()]).chain(parts).collect()
    }
}

fn json(value: &impl serde::Serialize) -> Bytes {
    serde_json::to_vec(value).expect("messages have only strings as keys").into()
}
