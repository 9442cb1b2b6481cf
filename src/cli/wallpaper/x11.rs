//! X11's monitors, and its plain background: the root window's pixmap.

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::randr::{ConnectionExt as _, MonitorInfo};
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, CloseDown, ConnectionExt as _, CreateGCAux, ImageFormat, ImageOrder, Pixmap,
    PropMode, Rectangle, Screen,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::monitor::{Area, Monitor};
use super::variable;
use super::wall::Wall;
use crate::media::Image;
use crate::{Error, Result};

/// Where compositors and see-through terminals look for the background, and where its setter marks it as disposable.
const PROPERTIES: [&str; 2] = ["_XROOTPMAP_ID", "ESETROOT_PMAP_ID"];

type Answer<T> = Result<T, Box<dyn std::error::Error>>;

struct Display {
    connection: RustConnection,
    screen: Screen,
}

pub fn monitors() -> Result<Vec<Monitor>> {
    Display::open().and_then(|display| display.monitors()).map_err(failure("open"))
}

pub fn show(wall: &Wall) -> Result<()> {
    // The server keeps the pixels. The files are for whatever else wants the picture, such as a screen locker.
    wall.save_each()?;
    let layout = wall.layout()?;
    Display::open()
        .and_then(|display| display.keep_as_background(display.paint(&layout.rgb(), wall.area())?))
        .map_err(failure("set the background of"))
}

fn failure(action: &str) -> impl FnOnce(Box<dyn std::error::Error>) -> Error {
    move |cause| {
        let display = variable("DISPLAY").unwrap_or_default();
        Error::System(format!("cannot {action} display {} ({cause}); check DISPLAY and XAUTHORITY", display.display()))
    }
}

impl Display {
    fn open() -> Answer<Self> {
        let (connection, number) = x11rb::connect(None)?;
        Ok(Self { screen: connection.setup().roots[number].clone(), connection })
    }

    fn whole(&self) -> Rectangle {
        Rectangle { x: 0, y: 0, width: self.screen.width_in_pixels, height: self.screen.height_in_pixels }
    }

    fn monitors(&self) -> Answer<Vec<Monitor>> {
        let reply =
            self.connection.randr_get_monitors(self.screen.root, true).ok().and_then(|asked| asked.reply().ok());
        let area =
            |x: i16, y: i16, width: u16, height: u16| Area::new([x, y].map(i32::from), [width, height].map(i32::from));
        let Some(all) = reply.map(|reply| reply.monitors).filter(|monitors| !monitors.is_empty()) else {
            let whole = self.whole();
            return Ok(vec![Monitor::unscaled(String::new(), area(0, 0, whole.width, whole.height))]);
        };
        let monitor = |info: MonitorInfo| {
            let name = String::from_utf8_lossy(&self.connection.get_atom_name(info.name)?.reply()?.name).into_owned();
            Ok(Monitor::unscaled(name, area(info.x, info.y, info.width, info.height)))
        };
        all.into_iter().map(monitor).collect()
    }

    fn paint(&self, rgb: &Image, area: Area) -> Answer<Pixmap> {
        let Self { connection, screen } = self;
        if screen.root_depth != 24 {
            return Err(format!("it has {} bits of colour, not 24", screen.root_depth).into());
        }
        let (pixmap, brush) = (connection.generate_id()?, connection.generate_id()?);
        connection.create_pixmap(24, pixmap, screen.root, screen.width_in_pixels, screen.height_in_pixels)?.check()?;
        connection.create_gc(brush, pixmap, &CreateGCAux::new().foreground(screen.black_pixel))?;
        connection.poly_fill_rectangle(pixmap, brush, &[self.whole()])?;

        let is_little_endian = connection.setup().image_byte_order == ImageOrder::LSB_FIRST;
        let pack = |&[r, g, b]: &[u8; 3]| if is_little_endian { [b, g, r, 0] } else { [0, r, g, b] };
        let rows = (connection.maximum_request_bytes() / 8 / rgb.width as usize).max(1);
        for (band, top) in rgb.data.chunks(rows * rgb.stride()).zip((area.start.y..).step_by(rows)) {
            let data: Vec<_> = band.as_chunks().0.iter().flat_map(pack).collect();
            let (width, height) = (rgb.width as u16, (band.len() / rgb.stride()) as u16);
            let (x, y) = (area.start.x as i16, top as i16);
            connection.put_image(ImageFormat::Z_PIXMAP, pixmap, brush, width, height, x, y, 0, 24, &data)?.check()?;
        }
        connection.free_gc(brush)?;
        Ok(pixmap)
    }

    fn keep_as_background(&self, pixmap: Pixmap) -> Answer<()> {
        let (connection, root) = (&self.connection, self.screen.root);
        let mut old = Vec::new();
        for name in PROPERTIES {
            let atom = connection.intern_atom(false, name.as_bytes())?.reply()?.atom;
            let value = connection.get_property(false, root, atom, AtomEnum::PIXMAP, 0, 1)?.reply()?;
            old.extend(value.value32().and_then(|mut values| values.next()));
            connection.change_property32(PropMode::REPLACE, root, atom, AtomEnum::PIXMAP, &[pixmap])?;
        }
        connection.change_window_attributes(root, &ChangeWindowAttributesAux::new().background_pixmap(pixmap))?;
        connection.clear_area(false, root, 0, 0, 0, 0)?;
        // The pixmap has to outlive this connection. By convention, whoever sets the next one frees it.
        connection.set_close_down_mode(CloseDown::RETAIN_PERMANENT)?.check()?;
        if let [shown, disposable] = old[..]
            && shown == disposable
            && shown != pixmap
        {
            // It may be gone already.
            connection.kill_client(shown)?.check().ok();
        }
        Ok(())
    }
}
