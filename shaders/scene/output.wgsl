// From a pixel's light to the value that is stored.

// `seen` is the light and, in alpha, the share of the pixel that the Earth or the Moon covers. `pixel` is in the frame.
fn encode(seen: vec4f, pixel: vec2f) -> vec4f {
    let exposed = max(seen.rgb * u.exposure, vec3f(0.0));
    var color = srgb_from_linear(min(exposed, vec3f(1.0)));
    if LINEAR {
        color = min(exposed / adaptation(), vec3f(u.greatest_value));
    } else if NATURAL | ATMOSPHERE {
        var film = EARTH_FILM;
        if VIEW == SKY {
            film = Film(mix(SKY_FILM.toe, film.toe, u.in_space), mix(SKY_FILM.knee, film.knee, u.in_space));
        }
        color = srgb_from_linear(tone_curve(exposed, film)) + dither(pixel);
    }
    if !BACKDROP {
        return vec4f(color, 1.0);
    }
    // The air's glow takes the least alpha that can hold its colour, so over black the picture is the opaque one.
    // It is rounded as it will be stored, so that the same holds over a colour.
    let least = saturate(max(seen.a, brightest(color)));
    let alpha = select(round(least * 255.0) / 255.0, least, LINEAR);
    return vec4f(color, alpha) + u.background * (1.0 - alpha);
}
