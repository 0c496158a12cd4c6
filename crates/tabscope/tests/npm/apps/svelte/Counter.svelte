<script>
  const {step} = $props();
  let total = $state(0);

  function add() {
    total += step;
  }

  function reset() {
    total = 0;
  }
</script>

<button onclick={add} onmouseenter={reset}>Add</button>
<p>{total} added</p>
