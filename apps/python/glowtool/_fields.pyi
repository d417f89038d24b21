# Made by `./dev docs` from the table of fields.
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Literal, TypeAlias, TypedDict

_Value: TypeAlias = float | str | Sequence[float] | None

class Fields(TypedDict, total=False):
    strength: _Value
    """S: Energy of the glow as a share of the source's. May be animated."""
    tint: _Value
    """R,G,B|#rrggbb: Colour that multiplies the glow: linear numbers, or sRGB hex digits."""
    saturation: _Value
    """S: Saturation of the glow about its luminance, before the tint."""
    glow_max: _Value
    """MAX: Caps each channel of the glow after its strength, as an 8-bit buffer does."""
    edge: Literal["auto", "mirror", "clamp", "black", "wrap"] | None
    """auto|mirror|clamp|black|wrap: What lies outside the output's data window; auto is black for a cut-out, with padding and for lens glare, else mirror. wrap is for textures that tile."""
    blend: Literal["add", "screen", "conserve", "alpha-add", "behind"] | None
    """add|screen|conserve|alpha-add|behind: How the glow joins the beauty."""
    space: Literal["linear", "stored"] | None
    """linear|stored: Work in linear light, or on the stored values as real-time glow does."""
    mask_as: Literal["auto", "light", "weight", "coverage"] | None
    """auto|light|weight|coverage: Read MASK as emitted light, as a weight on the beauty, or as an anti-aliased object matte."""
    mask_channel: str | None
    """C: One channel of MASK as the weight, such as A."""
    mask_range: _Value
    """LO,HI: Remap the weight: LO and below is 0, HI and above is 1."""
    mask_alpha: Literal["auto", "straight", "premultiplied"] | None
    """auto|straight|premultiplied: Whether MASK's colour is still to be multiplied by its alpha; auto follows the format."""
    glow_in_alpha: bool | None
    """With no MASK, the beauty's alpha is a glow map."""
    full_frame: bool | None
    """Everything in the beauty above the threshold glows."""
    silhouette: bool | None
    """The beauty's alpha glows, in white: an outer glow in the colour of the tint."""
    id: int | str | Sequence[int | str] | Mapping[int, float | str] | None
    """N[=GAIN]: Objects by their number in an object-index pass. Repeatable."""
    allow_unmatched: bool | None
    """An object that is not in the frame is no error."""
    depth_range: _Value
    """NEAR,FAR: The source fades from whole at the distance NEAR to nothing at FAR."""
    threshold: _Value
    """T: Only light above T glows. Full frames and highlights default to 1, or 0.5 in integer files."""
    knee: _Value
    """K: Softness of the threshold, as a share of it; 0 is hard."""
    recover: _Value
    """B: Give the clipped lights of a thresholded integer beauty up to B times their value; 0 is off. Default: 50."""
    clamp: _Value
    """MAX: Scale down source pixels brighter than MAX, such as fireflies."""
    pad: _Value
    """N|auto: Grow the canvas on every side by N pixels, or until the halo has faded."""
    cells: _Value
    """COLUMNSxROWS: A sprite sheet: each cell is glowed, and padded, as if it were a file of its own."""
    size: _Value
    """L: Sigma of the widest Gaussian: 12% of the display window's height, or 40px."""
    octaves: _Value
    """N: How many Gaussians, each half as wide as the last; 1 is a single blur."""
    falloff: _Value
    """F: Each wider Gaussian weighs F times the narrower one."""
    weights: _Value
    """A,B,...: The Gaussians' weights, narrowest first, in place of octaves and falloff. Normalised."""
    perspective: _Value
    """D: The size holds for a light at distance D, and one twice as far has a halo half as wide."""
    streaks: _Value
    """N: Arms of a star on each light, beside the glow; 2 is one line through it."""
    streak_strength: _Value
    """S: Energy of the streaks as a share of the source's. May be animated."""
    streak_length: _Value
    """L: From the light to where an arm has faded out."""
    streak_width: _Value
    """L: Sigma across an arm."""
    streak_angle: _Value
    """DEGREES: Of the first arm, anticlockwise from the right."""
    kernel: object
    """ARRAY: A grey or colour picture of a point of light, to convolve with. Each channel is normalised."""
    kernel_size: _Value
    """L: Height of the kernel or of the diffraction pattern."""
    kernel_mix: _Value
    """M: The share of the strength that goes to the kernel or aperture; the Gaussians keep the rest."""
    aperture: object
    """BLADES|circle|ARRAY: Convolve with this aperture's diffraction pattern, summed over wavelengths."""
    aperture_angle: _Value
    """DEGREES: Turns the blades, and so their spikes, anticlockwise."""
    airy_radius: _Value
    """L: Scale of the diffraction: where a circle has its first dark ring at 550 nm."""
    rays: _Value
    """X,Y|auto|off: Shafts of light from a point, in shares of the width and height from the top left, or from the brightest light. May be keys such as 1:0.2,0.3;24:0.8,0.3."""
    ray_strength: _Value
    """S: Brightness of the rays. May be animated."""
    ray_length: _Value
    """L: The distance over which a ray fades to 1/e."""
    ray_radius: _Value
    """L|none: Only light within about this distance of the point casts rays."""
    ray_variation: _Value
    """V: Makes some directions brighter than others, as uneven air does."""
    ghosts: _Value
    """N: Reflections of each light, through the picture's centre, in the shape of the aperture."""
    ghost_strength: _Value
    """S: Energy of the ghosts as a share of the source's, less what leaves the frame. May be animated."""
    ring_strength: _Value
    """S: Energy of a lens's coloured ring, as a share of that of a light at the centre. May be animated."""
    taps: _Value
    """A,B,...: A filter for x and for y, in place of the Gaussians. Not normalised."""
    tap_scale: _Value
    """S: Multiplies every tap."""
    tap_spacing: _Value
    """D: Working pixels from one tap to the next. A tap between pixels is bilinear."""
    tap_offsets: _Value
    """A,B,...: Each tap's place, in units of the spacing, where they are not evenly spread."""
    resolution: _Value
    """WxH|P%: The working size, reached by averaging areas and stretched back bilinearly."""
    level_weights: _Value
    """A,B,...: Weights of the working size and of its halvings, each filtered on its own. Not normalised."""
    aspect: _Value
    """A: Width of the glow over its height, on the screen."""
    dispersion: _Value
    """D: Red spreads 1 + D times as wide as green, and green as much wider than blue."""
    dirt: object
    """ARRAY: A picture of dirt on the lens, stretched over the frame, which the glow lights."""
    dirt_strength: _Value
    """S: The glow is multiplied by 1 + S times the dirt."""
    colour_scale: _Value
    """S: Multiplies the colour before the matte."""
    colour_offset: _Value
    """O: Is then added; what falls below 0 is 0."""
    colour_max: _Value
    """MAX: Then caps each channel."""
    source_scale: _Value
    """S: Multiplies the source after the matte."""
    source_offset: _Value
    """O: Is then added; what falls below 0 is 0."""
    source_max: _Value
    """MAX: Then caps each channel."""

class _Glow(Fields, total=False):
    look: _Name

_Name: TypeAlias = Literal["anamorphic", "cinema", "default", "diffraction", "eye", "flare", "ghosts", "halation", "haze", "lowres", "neon", "ogre", "outline", "panda", "panda-basic", "prism", "racer", "radeon", "radeon-high", "radeon-low", "rays", "soft", "star"] | str | PathLike[str]
Look: TypeAlias = _Name | _Glow | Sequence[_Name | _Glow]
