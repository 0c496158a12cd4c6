<script>
  let total = $state(0);
  function add() {
    console.log('in add', total++);
  }
</script>

<button title="More" onclick={add}>{total}</button>
