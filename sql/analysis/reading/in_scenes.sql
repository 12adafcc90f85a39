-- The rows, of turns or of their sentences, with `scene` in words: "Act 2, Scene 1", or empty.
select
    {{ columns | sql }},
    concat_ws(', ', 'Act ' || {{ act | sql }}, 'Scene ' || {{ scene | sql }}) as scene
from {{ rows }}
